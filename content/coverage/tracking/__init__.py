"""Real plays, from NFL player-tracking tables."""
