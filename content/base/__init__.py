"""Objects that any game can build on."""
