import pytest

from support.desktop import wait_for
from support.logs import rows_so_far
from touchline.engine.formats.log_reader import read_log


@pytest.mark.slow
def test_commands_are_typed_completed_recalled_and_recorded(launch, tmp_path, home):
    script, logs = tmp_path / "take.txt", tmp_path / "logs"
    script.write_text("keeper, turn left\n")
    game = launch("direct", "--logs", logs)
    game.wait_until_on("Directing")

    def enter(text, *keys):
        game.do("type", "--delay", 20, text)
        game.keys(*keys, "Return")

    def recorded(text):
        wait_for(lambda: any(text in str(row.notes) for row in rows_so_far(logs)), text)

    enter("bench, walk")
    enter("striker, face the kee", "Tab")
    enter("", "Up", "ctrl+BackSpace", "b", "a", "l", "l")
    enter(f"@{script}")
    recorded("keeper, turn left")
    game.screenshot("directing")
    game.keys("Escape")
    game.finish()

    (path,) = logs.glob("*.jsonl")
    said = [text for row in read_log(path).rows for text in row.notes.get("said", ())]
    assert said == ["striker, face the keeper", "striker, face the ball", "keeper, turn left"]
    assert (home / "commands.txt").read_text().startswith("bench, walk\n")
