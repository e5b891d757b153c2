"""From the model to formatted text."""
