"""Three-player football: one attacker against a defender and a keeper."""
