"""Coaching defenders."""
