import pytest

from support.desktop import wait_for
from support.logs import rows_so_far
from touchline.engine.formats.log_reader import read_log


@pytest.mark.slow
def test_choosing_a_character_sending_it_somewhere_and_saving_its_map(launch, home, tmp_path):
    game = launch("watch", "clubhouse", "--logs", tmp_path)
    game.wait_until_on("Watching by sight")
    game.keys("Tab")
    game.click(520, 456)  # the east side of the lounge

    def keeper_has_gone_east():
        rows = rows_so_far(tmp_path)
        return rows and rows[-1].state["keeper"][0] > -18

    wait_for(keeper_has_gone_east, "the keeper to set out")
    game.screenshot("clubhouse")
    game.keys("m")
    wait_for((home / "maps" / "clubhouse_keeper.json").exists, "the saved map")
    game.keys("Escape")
    game.finish()
    rows = read_log(next(tmp_path.glob("*.jsonl"))).rows
    assert {name for row in rows for name in row.notes.get("dla", {})} == {"keeper"}
