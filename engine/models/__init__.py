"""Evaluating brains. These modules import numpy and nothing else of Touchline."""
