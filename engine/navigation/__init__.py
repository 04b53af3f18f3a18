"""Vision, reflexes and maps."""
