"""Posing figures."""
