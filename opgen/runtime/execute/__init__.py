"""Adds a bound op to a graph, or runs it."""
