"""Reads, draws and rewrites pipelines. Nothing loads this until `Pipeline` is used."""
