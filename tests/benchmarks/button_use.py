"""Whether clones press the arcade buttons as their scripted teachers do.

uv run python tests/benchmarks/button_use.py
"""

import tempfile
from pathlib import Path

import numpy as np

from touchline.content.football.rebuild_brains import TEACHERS
from touchline.engine.report.rounds import play_rounds
from touchline.engine.runs.run import RunOptions
from touchline.engine.runs.simulation import simulate
from touchline.engine.runs.training import train
from touchline.systems.app.cli.output import print_table

SCENE, LESSON, GAMES = "football_arcade", 20, 300
SCRIPTS = {role: f"scripted:{style}" for role, style in TEACHERS.items()}


def row(label, options):
    run = options.prepare()
    rounds = list(play_rounds(run.app, [(run.scene, run.lineup())], GAMES, seed=2026))
    parts = {r: [it for each in rounds for it in each.parts if it.role == r] for r in SCRIPTS}
    shares = []
    for role, records in parts.items():
        sprints = np.array([each.held for each in run.scene.roles[role].actions.values()])
        shares.append(sprints[np.concatenate([it.actions for it in records]).astype(int)].mean())
    leaps = [np.mean([len(it.shots) for it in parts[role]]) for role in ("defence", "keeper")]
    goals = np.mean([each.outcome == "goal" for each in rounds])
    sprinting = ", ".join(f"{share:.0%}" for share in shares)
    return label, sprinting, *(f"{count:.2f}" for count in leaps), f"{goals:.0%}"


def main():
    with tempfile.TemporaryDirectory() as folder:
        logs, brains = Path(folder, "logs"), Path(folder, "brains")
        run = RunOptions(SCENE, seed=7, logs=logs, seats=SCRIPTS).prepare()
        list(simulate(run, LESSON))
        train(run.app, [logs]).save(brains)
        rows = [
            row("teachers", RunOptions(SCENE, seats=SCRIPTS)),
            row(f"clones of {LESSON} rounds", RunOptions(SCENE, brains=brains)),
            row("bundled clones", RunOptions(SCENE)),
        ]
    columns = "players", f"sprinting: {', '.join(SCRIPTS)}", "lunges a round", "dives", "goals"
    print_table(columns, rows)


if __name__ == "__main__":
    main()
