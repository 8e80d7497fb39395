"""Every practice problem has one answer, which follows from what the learner is shown."""

import json
import re
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import KFold

import evalkit as ek
from evalkit.course.practice import SKILLS
from evalkit.course.practice.stories import STORIES
from evalkit.widgets.api import iterate_course_items

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
SEEDS = 100
WITH_A_MATRIX = ["cells", "accuracy", "baseline", "balanced-accuracy", "precision", "recall", "f1"]
each_topic = pytest.mark.parametrize("topic", SKILLS)


@cache
def problems(topic):
    return [SKILLS[topic].problem(np.random.default_rng(seed)) for seed in range(SEEDS)]


def as_typed(value):
    """In full, and to two and three decimals with a half going either way."""
    return {
        value,
        round(value, 2),
        round(value, 3),
        float(Decimal(str(value)).quantize(Decimal("0.01"), ROUND_HALF_UP)),
    }


def positive_class(problem):
    return re.search(r'"(\w+)"', problem.story)[1]


def matrix_rows(problem):
    """Whether each case is actually positive, and whether it is predicted to be."""
    (_, *columns), *rows = problem.table
    cases = []
    for heading, *counts in rows:
        for column, count in zip(columns, counts, strict=True):
            labels = dict([heading.split(), column.split()])
            cases += [(labels["actually"], labels["predicted"])] * int(count)
    return (np.array(cases) == positive_class(problem)).T


def outcome_asked_for(problem, actual, predicted):
    names = "true negatives", "false positives", "false negatives", "true positives"
    counts = dict(zip(names, metrics.confusion_matrix(actual, predicted).ravel(), strict=True))
    return counts[re.search(r"How many (\w+ \w+)", problem.question)[1]]


def after_the_switch(problem):
    cases = []
    for outcome, count in problem.table[1:]:
        predicted = outcome.endswith("positives")
        cases += [(predicted == outcome.startswith("true"), predicted)] * int(count)
    assert re.search(r'"(\w+)"', problem.question)[1] != positive_class(problem)
    return outcome_asked_for(problem, *~np.array(cases).T)


def majority_baseline(problem):
    actual, _ = matrix_rows(problem)
    return metrics.accuracy_score(actual, np.full_like(actual, actual.mean() > 0.5))


def by_bayes_rule(problem):
    prevalence, recall, false_alarm_rate = (int(percent) / 100 for percent in re.findall(r"(\d+)%", problem.story))
    return prevalence * recall / (prevalence * recall + (1 - prevalence) * false_alarm_rate)


def by_splitting(problem):
    total, k = map(int, re.findall(r"\d+", problem.story))
    splits = list(KFold(k).split(range(total)))
    if "training" in problem.question:
        (size,) = {len(train) for train, _ in splits}
        return size
    return sum(len(test) for _, test in splits)


def precision_over_folds(problem):
    assert problem.table[0] == ["fold", "TP", "FP", "FN"]
    folds = [[(1, 1)] * int(tp) + [(0, 1)] * int(fp) + [(1, 0)] * int(fn) for _, tp, fp, fn in problem.table[1:]]
    if "pooled" in problem.question:
        folds = [sum(folds, [])]
    return np.mean([metrics.precision_score(*np.array(fold).T) for fold in folds])


def lowest_cost(problem):
    assert problem.table[0] == ["threshold", "FP", "FN"]
    alarm, miss = map(int, re.search(r"false alarm costs (\d+), a miss costs (\d+)", problem.story).groups())
    return min(alarm * int(fp) + miss * int(fn) for _, fp, fn in problem.table[1:])


def area_under_the_curve(problem):
    _, actual, scores = np.array(problem.table[1:]).T
    return metrics.roc_auc_score(actual == positive_class(problem), scores.astype(float))


REFERENCES = {
    "cells": lambda problem: outcome_asked_for(problem, *matrix_rows(problem)),
    "switch-positive": after_the_switch,
    "accuracy": lambda problem: metrics.accuracy_score(*matrix_rows(problem)),
    "baseline": majority_baseline,
    "balanced-accuracy": lambda problem: metrics.balanced_accuracy_score(*matrix_rows(problem)),
    "screening": by_bayes_rule,
    "precision": lambda problem: metrics.precision_score(*matrix_rows(problem)),
    "recall": lambda problem: metrics.recall_score(*matrix_rows(problem)),
    "f1": lambda problem: metrics.f1_score(*matrix_rows(problem)),
    "k-fold": by_splitting,
    "pooling": precision_over_folds,
    "threshold": lowest_cost,
    "auc": area_under_the_curve,
}


@each_topic
def test_the_answer_follows_from_what_is_shown(topic):
    for problem in problems(topic):
        answer = problem.exercise.solution()
        assert type(answer) is (float if "between 0 and 1" in problem.question else int)
        assert answer == pytest.approx(REFERENCES[topic](problem))


@each_topic
def test_the_answer_is_correct_and_each_mistake_draws_its_own_reply(topic):
    for problem in problems(topic):
        exercise = problem.exercise
        assert {ek.check(exercise, value).status for value in as_typed(exercise.solution())} == {"correct"}
        assert exercise.hint and len(exercise.mistakes) >= 2
        for reply, mistake in exercise.mistakes.items():
            for value in as_typed(mistake):
                verdict = ek.check(exercise, value)
                assert verdict.status == "not yet" and verdict.text.startswith(reply)


@each_topic
def test_the_working_reaches_the_answer(topic):
    for problem in problems(topic):
        numbers = map(float, re.findall(r"\d+(?:\.\d+)?", problem.working))
        assert any(abs(number - problem.exercise.solution()) < 0.00051 for number in numbers)


@pytest.mark.parametrize(
    ("topic", "score"),
    [
        ("baseline", lambda actual, _: max(actual.mean(), 1 - actual.mean())),
        ("balanced-accuracy", metrics.balanced_accuracy_score),
        ("precision", metrics.precision_score),
        ("recall", metrics.recall_score),
    ],
)
def test_reading_the_table_the_wrong_way_round_is_named(topic, score):
    for problem in problems(topic):
        actual, predicted = matrix_rows(problem)
        assert "which way round" in ek.check(problem.exercise, score(predicted, actual)).text


@each_topic
def test_the_text_is_plain_and_no_plural_follows_a_one(topic):
    for problem in problems(topic):
        exercise = problem.exercise
        text = " ".join([problem.story, problem.question, problem.working, exercise.hint, *exercise.mistakes])
        assert not re.search(r"[<>{}$\\`]|np\.|\bnan\b| 1 (are|(\w+ )?\w+s)\b", text)


@pytest.mark.parametrize("topic", WITH_A_MATRIX)
def test_all_four_layouts_occur(topic):
    first_rows = [(problem.table[1][0].split(), positive_class(problem)) for problem in problems(topic)]
    assert len({(axis, label == positive) for (axis, label), positive in first_rows}) == 4


@each_topic
def test_every_story_occurs_and_problems_seldom_repeat(topic):
    assert len(STORIES) >= 8
    assert all(any(story.opening in problem.story for problem in problems(topic)) for story in STORIES)
    assert len({(problem.story, problem.question, str(problem.table)) for problem in problems(topic)}) > 0.9 * SEEDS


@each_topic
def test_a_seed_repeats_its_problem(topic):
    first, again = problems(topic)[7], SKILLS[topic].problem(np.random.default_rng(7))
    assert vars(first) | {"exercise": None} == vars(again) | {"exercise": None}
    assert first.exercise.mistakes == again.exercise.mistakes


@each_topic
def test_a_skill_points_to_things_that_exist(topic):
    skill = SKILLS[topic]
    notebook, section = skill.see.split("#")
    cells = json.loads((NOTEBOOKS / notebook).read_text(encoding="utf-8"))["cells"]
    lines = [line.strip() for cell in cells if cell["cell_type"] == "markdown" for line in cell["source"]]
    assert section in [line.removeprefix("## ").replace(" ", "-") for line in lines if line.startswith("## ")]
    names = {name for kind in (ek.Exercise, ek.Question) for name, _ in iterate_course_items(kind)}
    assert skill.related and set(skill.related) <= names
