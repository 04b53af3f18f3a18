"""What the NFL, PFF and nflverse call a play's coverage."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from touchline.engine.formats.tabular import Sheet

LABEL_COLUMNS = {
    "man_zone": (
        "team_coverage_man_zone",
        "pff_manZone",
        "pff_passCoverageType",
        "defense_man_zone_type",
        "man_zone",
    ),
    "scheme": (
        "team_coverage_type",
        "pff_passCoverage",
        "defense_coverage_type",
        "coverage_type",
        "coverage",
    ),
}

Coverage = Literal["man", "zone", "other", "unknown"]

_MEANINGS: dict[str, Coverage] = {  # the first that fits: "Red Zone" is a place, and 2-Man is man
    r"other|red ?zone|goal ?line|bracket|combo|blown|misc(ellaneous)?": "other",
    r"(cover )?(\d )?man( to man)?( coverage| free)?|cover [01]( double)?": "man",
    r"(cover )?(\d )?zone( coverage)?|(cover|tampa) [23469]\b.*|quarters|prevent": "zone",
}


@dataclass(frozen=True, slots=True)
class CoverageLabel:
    coverage: Coverage
    text: str  # as it was written
    place: str


def label_in(sheet: Sheet, row: Sequence[str]) -> CoverageLabel | None:
    """The row's word for man or zone, or else the name of its scheme."""
    if text := sheet.text(row, "man_zone") or sheet.text(row, "scheme"):
        words = " ".join(re.findall(r"[^\W\d_]+|\d+", text.lower()))
        fits = (meaning for form, meaning in _MEANINGS.items() if re.fullmatch(form, words))
        return CoverageLabel(next(fits, "unknown"), text, f"{sheet.path}, line {sheet.line}")
    return None
