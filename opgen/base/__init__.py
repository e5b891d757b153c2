"""Settings, the cache, the console and errors."""
