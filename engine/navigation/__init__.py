"""Finding the way by sight (Thalmann; Renault et al.). Places are complex numbers, x + iy."""
