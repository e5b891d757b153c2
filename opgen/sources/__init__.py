"""Where OpDefs come from: an installed TensorFlow, custom-op libraries, or an OpList file."""
