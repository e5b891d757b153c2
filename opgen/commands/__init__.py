"""The commands, and the pipeline that they share."""
