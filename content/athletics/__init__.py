"""A running track for trying bodies out."""
