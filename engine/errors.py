"""Errors that are a sentence for the user, each with the exit status that it deserves."""

import difflib
from collections.abc import Iterable


class TouchlineError(Exception):
    """The job failed, though its input was sound."""

    exit_status = 1


class InputError(TouchlineError):
    """The input was wrong. The message names the file, the place and the remedy."""

    exit_status = 2


def suggest(word: str, known: Iterable[str]) -> str:
    """The remedy for an unknown word: the nearest known one, or else the choices."""
    choices = sorted(known)
    for spelling in (word, word.lower()):
        if nearest := difflib.get_close_matches(spelling, choices, n=1):
            return f"did you mean '{nearest[0]}'?"
    return f"use one of: {', '.join(choices)}" if choices else "none is defined here, so remove it"
