"""Going through a log again: to show it, to check it, or to play on from a moment of it."""
