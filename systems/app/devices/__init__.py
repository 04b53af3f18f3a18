"""Pads, the keyboard, the display and sound."""
