"""`ek.check` is calm, specific, and never raises."""

import sys

import numpy as np
import pandas as pd
import pytest

import evalkit as ek


def stub(x): ...


def documented_stub(x):
    """Twice x."""


def forgets_to_return(x):
    _ = 2 * x


@pytest.mark.parametrize("answer", [..., stub, documented_stub, lambda x: ...])
def test_not_tried(answer):
    assert ek.check("double", answer).status == "not tried"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda x: x * x, "That squares the number. `double(3)` should give `6`, but yours gave `9`."),
        (lambda x: 2 * abs(x), "`double(-1.5)` should give `-3`"),
        (lambda x: 2 * x * x / x, "raised `ZeroDivisionError"),
        (lambda: 1, "raised `TypeError"),
        (lambda x: sys.exit(), "raised `SystemExit"),
        (lambda x: np.array([x, x]), "yours gave `[2, 2]`"),
        (forgets_to_return, "Is `return` missing?"),
        (4, "Pass the function itself"),
    ],
)
def test_not_yet(answer, words):
    verdict = ek.check("double", answer)
    assert verdict.status == "not yet" and words in verdict.text


@pytest.mark.parametrize(
    "answer", [None, "0.87", [0.87], np.zeros((2, 2)), float("nan"), np.float64(0.2), 10**400, object(), stub]
)
def test_odd_values_are_not_correct(answer):
    assert ek.check("share-of-b", answer).heading in ("Not yet.", "Not tried yet.")


def test_a_value_gets_the_one_reply_that_fits():
    assert "no quotes or percent sign" in ek.check("share-of-b", "87%").text
    assert "close" in ek.check("share-of-b", 0.864).text
    assert "close" not in ek.check("referral-threshold", 20 / 480).text


def test_a_mistake_is_known_with_or_without_its_guard():
    for wrong in (lambda tp, fp, fn, tn: tp / (tp + fn), lambda tp, fp, fn, tn: tp / (tp + fn) if tp + fn else 0):
        assert "recall" in ek.check("precision", wrong).text
    assert "recall" not in ek.check("precision", lambda tp, fp, fn, tn: tp / 0).text


def test_a_rounded_or_numpy_answer_is_correct():
    assert ek.check("share-of-b", 0.87).status == ek.check("missed-patients", np.int64(1)).status == "correct"


def test_an_answer_cannot_spoil_the_cases_or_the_page():
    ek.check("one-spelling", lambda labels: labels.clear())
    assert ek.check("one-spelling", lambda labels: labels).status == "not yet"
    assert "<img" not in ek.check("double", lambda x: "<img>")._repr_html_()


def test_a_mistyped_name_gets_a_suggestion():
    assert "'double'" in ek.check("dubble", 1).text


def test_a_fault_that_the_chosen_cases_miss_is_shown_on_the_smallest_made_up_one():
    verdict = ek.check("precision", lambda tp, fp, fn, tn: tp / (tp + fp) if tp + fp and tp + fn else float("nan"))
    assert "`precision(0, 1, 0, 0)` should give `0`, but yours gave `nan`" in verdict.text


@pytest.mark.parametrize("tidy", [np.float32, lambda x: round(x, 3), lambda x: round(x, 4), lambda x: np.array([x])[0]])
def test_a_result_may_be_rounded(tidy):
    assert ek.check("precision", lambda tp, fp, fn, tn: tidy(tp / (tp + fp) if tp + fp else np.nan)).status == "correct"


def test_a_series_is_as_good_as_a_list_or_a_dict():
    for solution in (lambda: [0.5, 2], lambda: {"a": 0.5, "b": 2}):
        assert ek.check(ek.Exercise(solution), pd.Series({"a": 0.5, "b": 2})).status == "correct"
    assert "{'a': 0.0}" in ek.check(ek.Exercise(solution), {"a": np.float64(0)}).text


@pytest.mark.parametrize(
    ("wanted", "given", "words"),
    [
        (0.75, 75, "percentage"),
        (2 / 3, 0.66, "cut short"),
        (864.4, 864, "cut short"),
        (0.75, 0.25, "1 minus"),
        (0.3, 0.6, "twice"),
        (5000, 2500, "half"),
        (5000, (5, 000), "comma"),
        (0.0004, 0, "close"),
        (0.75, 0.1, "You gave `0.1`"),
    ],
)
def test_common_slips_are_named_and_every_reply_points_to_the_hint(wanted, given, words):
    verdict = ek.check(ek.Exercise(lambda: wanted), given)
    assert verdict.status == "not yet" and words in verdict.text and "ek.hint" in verdict.text


def test_an_audit_judges_where_many_answers_are_right():
    even = ek.Exercise(lambda: 2, audit=lambda answer: "That is odd." if answer % 2 else None)
    assert [ek.check(even, answer).status for answer in (..., 8, 3, [])] == [
        "not tried",
        "correct",
        "not yet",
        "not yet",
    ]


def test_a_mention_of_a_lesson_is_a_link():
    reply = ek.Option("a", "See lesson 3, not lesson 42.").feedback._repr_html_()
    assert reply.count("<a ") == 1 and 'href="03-precision-recall-f1.ipynb"' in reply
    assert 'href="02-accuracy-pitfalls.ipynb"' in ek.report([0, 1], [0, 0])._repr_html_()


@pytest.mark.parametrize("expected", [{"cat": 0.5, "dog": 0.25}, pd.Series({"cat": 0.5, "dog": 0.25})])
def test_a_series_is_matched_by_its_labels(expected):
    exercise = ek.Exercise(lambda: expected)
    assert ek.check(exercise, pd.Series({"dog": 0.25, "cat": 0.5})).status == "correct"
    assert ek.check(exercise, pd.Series({"dog": 0.5, "cat": 0.25})).status == "not yet"


@pytest.mark.parametrize(("answer", "status"), [(0.9537, "correct"), (0.954, "correct"), (0.95, "not yet")])
def test_a_rounding_that_equals_a_listed_mistake_gets_its_feedback(answer, status):
    result = ek.check(ek.Exercise(lambda: 0.9537, mistakes={"That is plain accuracy.": 0.9501}), answer)
    assert result.status == status
    assert ("plain accuracy" in result.text) == (status == "not yet")


def test_default_names_differ_between_items_and_not_between_definitions():
    names = [ek.Exercise(lambda value=value: value).log_name for value in (1, 1, 2)]
    assert names[0] == names[1] != names[2]
    assert ek.Exercise(lambda: 1, name="one").log_name == "one"
