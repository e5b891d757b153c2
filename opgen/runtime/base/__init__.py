"""Errors, type hints and the ways into TensorFlow."""
