"""Small pieces of English that messages share."""


def counted(number: int, noun: str) -> str:
    """`1 round`, `1,200 rounds`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
