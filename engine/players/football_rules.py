"""Which of football's two sets of rules people here play by. Each is a scene of its own."""

from pathlib import Path

from touchline.engine.players.archive import list_rounds
from touchline.engine.players.home import brains_folder, logs_folder, read_lines, remember_lines

ARCADE, PAPER = "football_arcade", "football"
_FILE = "rules.txt"


def chosen_rules() -> str:
    """The scene that the main menu opens on."""
    return PAPER if "".join(read_lines(_FILE)).strip().lower() == PAPER else ARCADE


def choose_rules(scene: str) -> None:
    remember_lines(_FILE, [scene])


def other_rules(scene: str) -> str:
    return PAPER if scene == ARCADE else ARCADE


def rules_played(wanted: str | None = None, logs: Path | None = None) -> str:
    """Those wanted, or else chosen, unless only the others have rounds or clones."""
    first = wanted or chosen_rules()

    def played(scene: str) -> bool:
        has_clones = logs is None and any(brains_folder(scene).glob("**/*.brain"))
        return has_clones or bool(list_rounds([logs or logs_folder(scene)], scene))

    return next(filter(played, (first, other_rules(first))), wanted or PAPER)
