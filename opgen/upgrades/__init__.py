"""What changed between two sets of OpDefs, and which of a user's lines that breaks."""
