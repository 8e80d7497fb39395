"""The significance tests behind a report's verdicts."""

import math

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy import stats

import evalkit as ek
from tests.reports.helpers import (
    expand_table,
    get_pitfall_names,
)


def expand_counts(tp, fp, fn, tn):
    return np.repeat([[1, 1], [0, 1], [1, 0], [0, 0]], [tp, fp, fn, tn], axis=0).T


@pytest.mark.parametrize("step", [1, 25])  # with and without ties
def test_small_sample_ranking_verdict_matches_rank_test(step):
    verdicts = set()
    for start in range(0, 52):
        actual, scores = np.isin(np.arange(60), start + np.array([0, 2, 4, 6, 8])), np.arange(60) // step - 5
        test = stats.mannwhitneyu(scores[actual], scores[~actual], use_continuity=False, method="asymptotic")
        verdict = ek.report(actual, scores=scores).verdict
        assert ("worse" in verdict) == (test.pvalue < 0.01 and test.statistic < 5 * 55 / 2)
        assert ("clearly" in verdict) == (test.pvalue < 0.01 and test.statistic > 5 * 55 / 2)
        verdicts.add(verdict)
    assert len(verdicts) > 1


def test_large_sample_ranking_verdict_uses_interval():
    actual = np.arange(400) >= 200
    scores = np.arange(400) % 200 + 13.5 * actual
    assert 0.01 < stats.mannwhitneyu(scores[actual], scores[~actual]).pvalue < 0.04
    assert "clearly rank better" in ek.report(actual, scores=scores).verdict


@pytest.mark.parametrize(
    ("counts", "expected", "verdict"),
    [
        ((10, 0, 190, 9800), {"misses"}, "Clearly more accurate than always answering 0."),
        (
            (90, 890, 10, 9010),
            {"false alarms"},
            "gets right 90 of the 100 that always answering 0 would miss, at the price of 890",
        ),
        ((40, 160, 160, 640), {"baseline"}, "do not show"),
    ],
)
def test_verdict_comes_first_and_considers_more_than_accuracy(counts, expected, verdict):
    report = ek.report(*expand_counts(*counts))
    assert {pitfall.name for pitfall in report.pitfalls} == expected and verdict in report.verdict
    for text in (repr(report), BeautifulSoup(report.to_html(), "html.parser").text):
        assert text.index(report.verdict[:20]) < text.index("Pitfalls") < text.index("Confusion matrix")
        assert "Each class against the rest" not in text


def test_perfect_ranking_of_few_positives_is_above_chance():
    assert get_pitfall_names(np.arange(205) >= 200, scores=np.arange(205)) == {"too few"}


@pytest.mark.parametrize("count", range(18, 27))
def test_verdicts_follow_continuity_corrected_sign_test(count):
    p_value = 2 * stats.norm.sf((count - 10 - 1) / math.sqrt(count + 10))
    verdict = ek.report(*expand_table([[90, 10], [5, count]])).verdict
    assert verdict.startswith("Clearly more accurate") == (p_value < 0.05)
    assert ("false alarms" in get_pitfall_names(*expand_table([[300, count], [0, 10]]))) == (p_value < 0.05)
    assert ("misses" in get_pitfall_names(*expand_table([[300, 0], [count, 10]]))) == (p_value < 0.05)
    three_classes = expand_table([[300, 0, 0], [count, 10, 0], [0, 0, 50]])
    assert ("misses" in get_pitfall_names(*three_classes)) == (p_value < 0.05 / 2)


def test_duplicated_rows_in_groups_do_not_make_verdict_significant():
    actual, predicted = expand_table([[50, 10], [25, 15]]).repeat(20, axis=1)
    assert ek.report(actual, predicted).verdict.startswith("Clearly more accurate")
    assert not ek.report(actual, predicted, groups=np.arange(2000) // 20).verdict.startswith("Clearly more accurate")
