"""Verbs, and scenes to direct."""
