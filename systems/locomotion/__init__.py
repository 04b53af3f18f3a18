"""Bodies: whatever turns an intent into movement."""
