"""Saved graphs: reading them, and judging their nodes as TensorFlow does when it loads them."""
