"""What to say of a word that the scene does not have. Only a slip of the fingers gets a guess."""

from collections.abc import Iterable, Sequence

from touchline.engine.planning.everyday_words import (
    COLOURS,
    COMMON_THINGS,
    COMMON_VERBS,
    SCENERY,
    SMALL_WORDS,
)

_LONG = 7  # letters, from which a word may have two slips
_FOR_VERBS = 'say "help" for what can be done'
_FOR_NAMES = 'say "look around" for what there is'


def complaint(words: Sequence[str], expected: Iterable[str], *, after_a_verb: bool) -> str:
    """About the first of `words`. `expected` are the known words that could stand there."""
    word = words[0]
    if word in COLOURS:
        return f"there is no {' '.join(filter(str.isalpha, words[:2]))} here; {_FOR_NAMES}"
    if word.removesuffix("s") == "circle":
        return f"the characters cannot go in circles; {_FOR_VERBS}"
    if word in SCENERY:
        return f"a command cannot use the {word}, which is only scenery; {_FOR_NAMES}"
    is_a_thing = bool({word, word.removesuffix("s")} & COMMON_THINGS)
    stems = word, *(word.removesuffix(it) + e for it in ("ing", "ed", "s") for e in ("", "e"))
    verb = next((stem for stem in stems if stem in COMMON_VERBS and stem != f"{word}e"), None)
    if verb and not (is_a_thing and after_a_verb):
        return f"the characters cannot {verb}; {_FOR_VERBS}"
    if is_a_thing:
        return f"there is no {word} here; {_FOR_NAMES}"
    remedy = _FOR_NAMES if after_a_verb else _FOR_VERBS
    if word not in SMALL_WORDS and (near := _nearest(word, expected)):
        remedy = f"did you mean {listed([f'{each!r}' for each in near])}?"
    return f"'{word}' is not a word that I know; {remedy}"


def listed(choices: Sequence[str], joint: str = "or") -> str:
    return f" {joint} ".join(filter(None, [", ".join(choices[:-1]), *choices[-1:]]))


def _nearest(word: str, known: Iterable[str]) -> list[str]:
    """People seldom miss a word's first letter, and "tall" is no slip for "ball"."""
    allowed = (len(word) > 2) + (len(word) >= _LONG)
    alike = (it for it in known if abs(len(it) - len(word)) <= allowed and it[0] in word[:2])
    slips = {it: _slips(word, it) for it in alike}
    fewest = min([allowed, *slips.values()])
    near = [it for it, count in sorted(slips.items()) if count == fewest]
    return ([it for it in near if sorted(it) == sorted(word)] or near)[:3]  # a swap is likeliest


def _slips(typed: str, meant: str) -> int:
    """Letters added, lost, changed, or swapped with the next."""
    rows = [list(range(len(meant) + 1))]
    for i, letter in enumerate(typed, 1):
        rows.append(row := [i])
        for j, other in enumerate(meant, 1):
            best = min(row[-1] + 1, rows[i - 1][j] + 1, rows[i - 1][j - 1] + (letter != other))
            if i > 1 and j > 1 and (typed[i - 2], letter) == (other, meant[j - 2]):
                best = min(best, rows[i - 2][j - 2] + 1)
            row.append(best)
    return rows[-1][-1]
