"""Force laws for bodies."""
