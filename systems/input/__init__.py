"""People's controls, read once a tick."""
