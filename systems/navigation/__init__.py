"""Finding the way by sight."""
