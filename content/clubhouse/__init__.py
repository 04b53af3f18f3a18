"""Buildings to walk through."""
