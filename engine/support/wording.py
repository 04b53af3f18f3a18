"""Small pieces of English that messages share."""

import re
import shlex
import sys

# Controls, line separators, and the marks that reverse the direction of what follows.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line that cannot steer a terminal. Each control character is spelled out, as `\\x1b`."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def counted(number: int, noun: str) -> str:
    """`1 round`, `1,200 rounds`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def command_line(*words: str) -> str:
    """To be pasted into this system's shell."""
    if sys.platform != "win32":
        return shlex.join(words)
    # Only double quotes keep & and \ in cmd, PowerShell and Git Bash alike.
    return " ".join(word if re.fullmatch(r"[\w./:-]+", word) else f'"{word}"' for word in words)
