"""Commands that may open a window. Each imports pyglet only when it runs."""
