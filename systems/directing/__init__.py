"""Directing in English."""
