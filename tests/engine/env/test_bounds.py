import numpy as np
import pytest

from touchline.engine.agent_observations import Bounds


@pytest.mark.parametrize("shape", [(3,), (0, 3), (7, 3), (192, 3), (2, 48, 3)])
def test_each_value_keeps_to_its_own_bounds_in_an_array_of_any_shape(shape):
    values = np.random.default_rng(0).choice([-50, 0.5, 50, np.nan], shape[::-1]).T
    seen = Bounds([(-1, 1), (0, 2), (-3, 0)], [1, 9, -2]).apply(values)
    expected = np.where(np.isnan(values), [1, 2, -2], values.clip([-1, 0, -3], [1, 2, 0]))
    assert (seen.dtype, seen.tolist()) == (np.float32, expected.tolist())
