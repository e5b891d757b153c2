"""Views of a graph: Insts, their inputs, and scopes."""
