"""Nearly every test loads the same built-in games, and parsing them is half of that."""

import functools
import tomllib


def parse_each_toml_once():
    """The engine copies what the parser gives it, so two apps still share nothing."""
    tomllib.loads = functools.lru_cache(maxsize=64)(tomllib.loads)
