"""Judging the response to a newcomer's first command.

A label is a pattern for the tasks that it should give, or else one of the kinds below.
"""

import re

from support.desktop import ROOT
from support.directing import Take
from touchline.engine.errors import TouchlineError

REFUSALS = {
    "cannot": r"\bcannot\b(?!.*(did you mean|precondition))",
    "absent": r"there is no .* here(?!.*did you mean)",
    "unknown": r"not a word that I know(?!.*did you mean)",
    "ask": r"^which .*\?",
    "close": r"did you mean '{}'",
}


def labelled(name):
    lines = (ROOT / f"tests/fixtures/commands_{name}.txt").read_text("utf-8").splitlines()
    return [tuple(line.split(" => ")) for line in lines if not line.startswith("#")]


def is_to_be_taken(label):
    return label.partition(":")[0] not in REFUSALS


def judge(text, label):
    """Whether the response was right, and what it was."""
    kind, _, wanted = label.partition(": ")
    take = Take()
    try:
        response = "; ".join(task.node.label for task in take.say(text))
    except TouchlineError as refusal:
        pattern = REFUSALS.get(kind)
        return bool(pattern and re.search(pattern.format(wanted), str(refusal))), str(refusal)
    if kind == "answer":
        return not response and bool(re.search(wanted, take.directed.answer)), take.directed.answer
    return is_to_be_taken(label) and bool(re.search(label, response)), response
