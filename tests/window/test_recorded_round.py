"""A round with simulated pads in the real window. It sends no keys, so it runs on any system."""

from support import glancing, virtual_pads
from support.children import Child
from touchline.engine.formats.log_reader import read_log
from touchline.engine.players.archive import DROPPED
from touchline.engine.runs.verify import verify
from touchline.systems.app.cli.main import main

ROLES = "offence", "defence", "keeper"
STICKS = (0, 1), (1, 0), (-1, 0)


def play_two_rounds(bus):
    """Each pad holds its stick through the first, and nobody touches one in the second."""
    pads = [bus.plug() for _ in ROLES]

    def enough(window):
        rounds = window.screens[0].rounds
        rounds.waiting = 0
        playing = rounds.number == 1 and not rounds.match.outcome
        for pad, stick in zip(pads, STICKS, strict=True):
            pad.stick(*(stick if playing else (0, 0)))
        if rounds.number == 2 and rounds.match.tick > 10:
            rounds.next_round()
        return rounds.number == 3

    virtual_pads.install(bus.folder)
    glancing.close_after(enough)
    main(["play", "--set=time_limit=1", *(f"--seat={role}=pad" for role in ROLES)])


def test_three_pads_record_a_round_and_an_idle_one_is_dropped(display, bus, home, app, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)
    ran = Child(play_two_rounds, bus).finish()
    assert (ran.status, "Traceback" in ran.err) == (0, False), ran.err
    (log,) = map(read_log, home.glob("logs/football/*.jsonl"))
    assert [log.header.seats[role][0].source for role in ROLES] == ["pad"] * 3
    assert tuple(tuple(map(round, log.rows[30].pads[role].stick)) for role in ROLES) == STICKS
    assert (log.outcome, verify(app, log)) == ("timeout", None)
    assert len(list(home.glob(f"logs/football/{DROPPED}/*.jsonl"))) == 1
