"""The frozen model of the generated API, and what builds it."""
