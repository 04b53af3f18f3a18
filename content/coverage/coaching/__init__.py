"""Coaching a defender with the mouse."""
