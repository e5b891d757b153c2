"""A package on disk: its manifest, its drift, and writing it."""
