"""What datasets, iterators and optionals hold."""
