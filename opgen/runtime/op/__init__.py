"""What is known of an op, here and in the running TensorFlow."""
