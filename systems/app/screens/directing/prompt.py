"""A line of typed text, with history and completion."""

import os
from collections.abc import Iterable, Sequence

MAX_LINE = 300  # characters
MAX_HISTORY = 200


class Prompt:
    def __init__(
        self, names: Sequence[str], verbs: Sequence[str], history: Iterable[str] = ()
    ) -> None:
        self.text = ""
        self.cursor = 0
        self.history = list(history)[-MAX_HISTORY:]
        self._names, self._verbs = names, verbs
        self._recalled = len(self.history)
        self._draft = ""

    def type(self, text: str) -> None:
        if len(self.text) + len(text) <= MAX_LINE:
            self._splice(self.cursor, self.cursor, text)

    def move(self, by: int) -> None:
        self.cursor = max(0, min(len(self.text), self.cursor + by))

    def erase(self, *, word: bool = False) -> None:
        start = self.text[: self.cursor].rstrip().rfind(" ") + 1 if word else self.cursor - 1
        self._splice(max(0, start), self.cursor, "")

    def delete(self) -> None:
        self._splice(self.cursor, self.cursor + 1, "")

    def replace(self, text: str) -> None:
        self._splice(0, len(self.text), text)

    def recall(self, by: int) -> None:
        """Step through earlier lines. Past the latest is whatever was being typed."""
        if self._recalled == len(self.history):
            self._draft = self.text
        self._recalled = max(0, min(len(self.history), self._recalled + by))
        self.replace([*self.history, self._draft][self._recalled])

    def submit(self) -> str:
        line = self.text.strip()
        if line and self.history[-1:] != [line]:
            self.history = [*self.history, line][-MAX_HISTORY:]
        self._recalled = len(self.history)
        self.replace("")
        return line

    def completions(self) -> tuple[int, list[str]]:
        """Where the unfinished phrase starts, and the names and verbs that it could become."""
        typed = self.text[: self.cursor].lower()
        starts = [0, *(n + 1 for n, letter in enumerate(typed) if letter in " ,:")]
        for start in starts:
            before, stem = typed[:start].replace(",", " ").replace(":", " ").split(), typed[start:]
            opening = not before or before[-1] in ("the", "a", "to", "of")
            pool = (*self._names, *self._verbs) if opening else (*self._verbs, *self._names)
            if stem and (found := [p for p in pool if p.startswith(stem) and p != stem]):
                return start, [*dict.fromkeys(found)]
        return self.cursor, []

    def complete(self) -> None:
        """As far as the choices agree; and when that adds nothing, the first of them."""
        start, choices = self.completions()
        if choices:
            shared = os.path.commonprefix(choices)  # noqa: RUF071 - letters are what is wanted
            agreed = len(choices) > 1 and len(shared) > self.cursor - start
            self._splice(start, self.cursor, shared if agreed else choices[0])

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text, self.cursor = self.text[:start] + text + self.text[end:], start + len(text)
