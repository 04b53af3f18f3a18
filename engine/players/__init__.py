"""From recorded rounds to each person's clone, and from a clone back to what to play next."""
