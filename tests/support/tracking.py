"""A made-up passing play, written in each of the NFL's layouts with that layout's traps."""

import csv
import gzip

SNAP, THROW, LAST = 4, 28, 34
CORNER, WIDE_OUT = 21, 11
PAIRS_HEADER = "file,defender_id,receiver_id,first_frame,last_frame\n"

_PLAYERS = {  # position, on offence, x, y, and yards a frame once the ball is snapped
    10: ("QB", True, 35.0, 26.0, -0.1, 0.0),
    WIDE_OUT: ("WR", True, 39.0, 42.0, 0.7, -0.1),
    12: ("WR", True, 39.0, 9.0, 0.3, 0.6),
    13: ("C", True, 39.6, 26.0, 0.0, 0.0),
    CORNER: ("CB", False, 44.0, 42.5, 0.55, -0.1),
    22: ("CB", False, 45.0, 9.0, 0.4, 0.0),  # who lets his man go
    23: ("FS", False, 55.0, 26.0, 0.2, 0.0),
}
_LAYOUTS = {
    "ngs": "gameId playId playDirection possessionFlag teamAbbr frame displayName nflId position "
    "time x y event",
    "2019": "time x y event nflId displayName team frame.id gameId playId",
    "2021": "time x y event nflId displayName position frameId team gameId playId playDirection",
    "2023": "gameId playId nflId frameId time team playDirection x y event",
    "2025": "gameId playId nflId displayName frameId frameType time club playDirection x y event",
    "2026": "game_id play_id nfl_id frame_id play_direction player_name player_position "
    "player_side x y",
}
LAYOUTS = list(_LAYOUTS)


def place(player, frame, leftward=False):
    _, _, x, y, vx, vy = _PLAYERS[player]
    ran = max(0, frame - SNAP)
    x, y = x + vx * ran, y + vy * ran
    return (round(120 - x, 3), round(160 / 3 - y, 3)) if leftward else (round(x, 3), round(y, 3))


def rows_of(layout, leftward=False, play=7):
    def row(frame, time, player, position, offence, x, y):
        event = {SNAP: "ball_snap", THROW: "pass_forward"}.get(frame, "None") if player else ""
        if layout == "2025" and frame == SNAP:
            event = "NA"
        team = "football" if not player else "home" if offence else "away"
        for names, value in (
            ("gameId game_id", 1),
            ("playId play_id", play),
            ("nflId nfl_id", (f"{player}.0" if layout == "ngs" else player) if player else "NA"),
            ("frame frameId frame.id frame_id", frame),
            ("playDirection play_direction", "left" if leftward else "right"),
            ("possessionFlag", float(offence) if player else ""),
            ("player_side", "Offense" if offence else "Defense"),
            ("team teamAbbr club", team),
            ("displayName player_name", f"Number {player}" if player else "ball"),
            ("position player_position", position),
            ("frameType", "SNAP" if frame == SNAP else "BEFORE_SNAP"),
            ("time", f"12:00:{time / 10:04.1f}"),
            ("event", event),
            ("x", x),
            ("y", y),
        ):
            yield from ((name, value) for name in names.split() if name in _LAYOUTS[layout].split())

    frames = range(SNAP, THROW + 1) if layout == "2026" else range(1, LAST + 1)
    rows = [
        dict(row(frame, frame, player, *_PLAYERS[player][:2], *place(player, frame, leftward)))
        for player in _PLAYERS
        for frame in frames[: len(frames) - (player % 3 if layout == "ngs" else 0)]  # ragged ends
    ]
    if layout != "2026":
        lag = 3 if layout == "ngs" else 0  # its ball has frame numbers of its own
        for frame in frames:
            at = place(13 if frame <= SNAP else 10, frame, leftward)
            rows.append(dict(row(frame + lag, frame, 0, "", False, *at)))
    if layout == "ngs":
        rows += [each | {"event": "line_set"} for each in rows if each["frame"] == SNAP + 1]
    return rows


def write_table(path, rows, delimiter=","):
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_play(folder, layout="2021", leftward=False):
    """Returns a pairs file, beside the tracks and whatever companions the layout has."""
    name = "play.tsv.gz" if layout == "ngs" else "play.csv"
    write_table(folder / name, rows_of(layout, leftward), "\t" if layout == "ngs" else ",")
    if column := {"2019": "PositionAbbr", "2023": "officialPosition", "2025": "position"}.get(
        layout
    ):
        roster = [{"nflId": player, column: facts[0]} for player, facts in _PLAYERS.items()]
        write_table(folder / "players.csv", roster)
    (folder / "pairs.csv").write_text(f"{PAIRS_HEADER}{name},{CORNER},{WIDE_OUT},{SNAP},{THROW}\n")
    return folder / "pairs.csv"
