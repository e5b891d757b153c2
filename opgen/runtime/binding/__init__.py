"""From a caller's arguments to an op's tensors and attrs."""
