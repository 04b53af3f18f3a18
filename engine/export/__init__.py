"""Clones for other engines. What a network does is traced once, and written in four forms."""
