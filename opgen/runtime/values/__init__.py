"""From Python and NumPy values to tensors."""
