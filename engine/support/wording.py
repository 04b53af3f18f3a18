"""Small pieces of English that messages share."""

import re
import shlex
import sys


def counted(number: int, noun: str) -> str:
    """`1 round`, `1,200 rounds`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def command_line(*words: str) -> str:
    """To be pasted into this system's shell."""
    if sys.platform != "win32":
        return shlex.join(words)
    # Only double quotes keep & and \ in cmd, PowerShell and Git Bash alike.
    return " ".join(word if re.fullmatch(r"[\w./:-]+", word) else f'"{word}"' for word in words)
