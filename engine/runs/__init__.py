"""Running matches without a window: series, tournaments, replays, checks and training."""
