"""`touchline play`."""

from touchline.engine.cli import options
from touchline.systems.commands.windowed import PadMappings, show_scene


def play(
    scene: options.SceneName = "football",
    seed: options.Seed = None,
    logs: options.Logs = None,
    brains: options.Brains = None,
    seat: options.Seats = None,
    body: options.Body = None,
    settings: options.Settings = None,
    pad_mappings: PadMappings = None,
) -> None:
    """Play with pads or the keyboard. Every round is recorded."""
    setup = options.read_setup(scene, seed, logs, brains, seat, body, settings)
    show_scene(setup, pad_mappings, lobby=True)
