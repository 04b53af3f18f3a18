"""Matches for outside agents: every seat through PettingZoo, or one through Gymnasium."""

from touchline.engine.support.extras import needs_extra

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"Playing as an outside agent {needs_extra('rl')}", name=error.name
    ) from None

from touchline.engine.env.parallel import MatchEnv
from touchline.engine.env.single import SeatEnv, SeatVectorEnv
from touchline.engine.env.vector import VectorMatchEnv

__all__ = ["parallel_env", "single_env", "single_vector_env", "vector_env"]

parallel_env = MatchEnv
single_env = SeatEnv
vector_env = VectorMatchEnv
single_vector_env = SeatVectorEnv

gymnasium.register(
    "Touchline-v0",
    entry_point=f"{__name__}:SeatEnv",
    vector_entry_point=f"{__name__}.single:make_vector",
)
