"""Skeletons, clips and what is done with them. Arrays in, arrays out."""
