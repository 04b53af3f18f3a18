"""What is kept about a clone beside its brains: its owner's colours, and where it came from."""

import zlib
from collections import Counter
from pathlib import Path
from typing import Annotated

import msgspec

from touchline.components.values import Colour, Fraction
from touchline.engine.errors import InputError
from touchline.engine.formats.documents import decode
from touchline.engine.formats.files import replacing
from touchline.engine.formats.text import read_text
from touchline.engine.players.home import clone_folder

PROFILE = "profile.json"

Count = Annotated[int, msgspec.Meta(ge=0, le=10**6)]


class Colours(msgspec.Struct, frozen=True):
    """The shirt is left to show the side."""

    shorts: Colour  # and the name tag
    hair: Colour


COLOURS = {
    "Silver": Colours("#c9d3e0", "#8794a8"),
    "Violet": Colours("#b07cff", "#7a3df0"),
    "Tangerine": Colours("#ff9a2e", "#ff7a1a"),
    "Mint": Colours("#5ff0c0", "#19c79a"),
    "Flamingo": Colours("#ff7ac8", "#ff4fb0"),
    "Ice": Colours("#8fe6ff", "#dff7ff"),
    "Lemon": Colours("#fff06a", "#ffe23a"),
    "Plum": Colours("#e066f0", "#2b1240"),
    "Lagoon": Colours("#25d5e0", "#0fa9c4"),
    "Coral": Colours("#ff7f86", "#c8431f"),
    "Gold": Colours("#e8b83a", "#15110f"),
    "Lilac": Colours("#d9c2ff", "#e9e2f7"),
}


class HeldOutLikeness(msgspec.Struct, frozen=True):
    """How much each one's play has in common with some rounds that were not learned from."""

    clone: Fraction
    owner: Fraction  # in the rounds that were
    bundled: Fraction  # whoever has the seat by default
    rounds: Count


class Profile(msgspec.Struct, frozen=True, omit_defaults=True):
    colours: Colours | None = None  # or else those that go with the name
    imported: bool = False
    likeness: HeldOutLikeness | None = None  # as the file said; its owner's rounds are not here
    seconds: Count = 0  # of play learned from; likewise


def read_profile(folder: Path) -> Profile:
    try:
        return decode(read_text(folder / PROFILE), Profile)
    except (InputError, ValueError):
        return Profile()


def write_profile(folder: Path, profile: Profile) -> None:
    with replacing(folder / PROFILE) as temporary:
        temporary.write_bytes(msgspec.json.format(msgspec.json.encode(profile)))


def colours_of(scene: str, name: str) -> Colours:
    """Anyone has some, even before they have a clone."""
    return read_profile(clone_folder(scene, name)).colours or _usual_colours(name.casefold())


def choose_colours(scene: str, name: str, colours: Colours) -> None:
    folder = clone_folder(scene, name)
    write_profile(folder, msgspec.structs.replace(read_profile(folder), colours=colours))


def claim_colours(scene: str, name: str) -> None:
    """For someone who has none stored: theirs from another game, or else the least worn."""
    folder = clone_folder(scene, name)
    if read_profile(folder).colours:
        return
    elsewhere = (read_profile(each).colours for each in folder.parents[1].glob(f"*/{folder.name}"))
    worn = Counter(read_profile(each).colours for each in folder.parent.glob("[!.]*"))
    least_worn = min([_usual_colours(name.casefold()), *COLOURS.values()], key=worn.__getitem__)
    choose_colours(scene, name, next(filter(None, elsewhere), least_worn))


def _usual_colours(name: str) -> Colours:
    return [*COLOURS.values()][zlib.crc32(name.encode(errors="replace")) % len(COLOURS)]
