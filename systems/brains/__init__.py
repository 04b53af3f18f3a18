"""Deciders: whatever turns a percept into an intent."""
