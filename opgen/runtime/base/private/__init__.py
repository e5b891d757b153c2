"""Every use of TensorFlow's private API. The rest of the runtime goes through these modules."""
