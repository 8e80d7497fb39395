"""Intervals cover the truth, and verdicts are seldom wrong."""

import pytest

from .simulations import CLAIMS


@pytest.mark.parametrize(
    ("simulate", "settings", "run_count", "limits"),
    CLAIMS,
    ids=[f"{simulate.__name__}{settings}" for simulate, settings, *_ in CLAIMS],
)
def test_rates_are_within_limits(simulate, settings, run_count, limits):
    rates = simulate(*settings, run_count=run_count)
    assert rates
    for name, (minimum, maximum) in (limits if isinstance(limits, dict) else dict.fromkeys(rates, limits)).items():
        assert minimum <= rates[name] <= maximum, name
