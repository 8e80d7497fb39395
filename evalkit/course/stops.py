"""Where a threshold slider stops, on scores of any range."""

import math
from decimal import ROUND_FLOOR, Context

import numpy as np

from evalkit import Sweep

STEPS = 100


def spaced_stops(s: Sweep) -> list[float]:
    """Rising thresholds. Ties apart, a step moves recall and the false positive rate by three points at most."""
    c = s.counts
    positives, negatives = max(len(s.positives), 1), max(len(s.negatives), 1)
    # On a rare class the first few false alarms decide precision, so they get steps of their own.
    travelled = c.tp / positives + c.fp / negatives + 0.4 * np.log1p(c.fp) / np.log1p(negatives)
    places = np.unique(travelled.searchsorted(np.linspace(0, travelled[-1], STEPS)))
    stops = {_above_finite_scores(s)} if s.thresholds[0] != s.span[1] else set()
    for place in places:
        spare_fp = min(negatives // 200, c.fp[place] // 20)
        stops.add(_rounded(s, float(s.thresholds[place]), positives // 200, spare_fp))
    return sorted(stops)


def flagging_as_many(s: Sweep, flagged: int) -> float:
    """The threshold that comes closest to flagging this many cases: 0.5 or 0, if one of those does it."""
    for usual in (0.5, 0.0):
        if s.at(usual).tp + s.at(usual).fp == flagged:
            return usual
    if flagged == 0:
        return _above_finite_scores(s)
    place = np.abs(s.counts.tp + s.counts.fp - flagged).argmin()
    return _rounded(s, float(s.thresholds[place]))


def are_crowded(s: Sweep) -> bool:
    """Does a fortieth of the range hold over a quarter of a class, and too many scores to tell apart?"""
    edges = np.linspace(*s.span, 41)
    for scores in (s.positives, s.negatives):
        cases, distinct = (np.histogram(values, edges)[0] for values in (scores, np.unique(scores)))
        if ((cases > len(scores) / 4) & (distinct > 5)).any():
            return True
    return False


def _rounded(s: Sweep, score: float, spare_tp: int = 0, spare_fp: int = 0) -> float:
    """The score, rounded down as far as flags no more than the spare cases besides."""
    exact = s.at(score)
    for digits in range(2, 18):
        short = float(Context(digits, ROUND_FLOOR).create_decimal(repr(score)))
        c = s.at(short)
        if c.tp - exact.tp <= spare_tp and c.fp - exact.fp <= spare_fp:
            break
    return float(s.typed(short))


def _above_finite_scores(s: Sweep) -> float:
    low, high = s.span
    if high not in s.thresholds:
        return high
    places = 1 - math.floor(math.log10(high - low))
    return float(s.typed(max(round(high + 10.0**-places, places), math.nextafter(high, math.inf))))
