"""The share of newcomers' first commands that get the right response. `--show` lists the others."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.first_commands import is_to_be_taken, judge, labelled

if __name__ == "__main__":
    for name in [word for word in sys.argv[1:] if word != "--show"] or ("tuned", "held_out"):
        judged = [(text, label, *judge(text, label)) for text, label in labelled(name)]
        for what, taken in (("taken as meant", True), ("refused plainly", False)):
            rights = [right for _, label, right, _ in judged if is_to_be_taken(label) == taken]
            print(f"{name}: {sum(rights)} of {len(rights)} {what}")
        for text, _, right, response in judged if "--show" in sys.argv else ():
            if not right:
                print(f"  {text}: {response}")
