"""Output folders, the cache, scratch space and saved tables."""
