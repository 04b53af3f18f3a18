"""Pads and keyboards, reduced to one kind of latched control."""
