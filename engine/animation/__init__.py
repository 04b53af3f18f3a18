"""How characters move from one motion to the next."""
