"""Small helpers that know nothing of matches."""
