"""Evaluating brains, with numpy and the standard library alone."""
