from functools import cache
from statistics import median

import pytest

import evalkit as ek
from evalkit.course import lesson01
from evalkit.course.exercises import lesson01 as solutions

from .running import run_lesson

GIVEN = set()


@cache
def spambase_on_other_splits():
    mail, results = run_lesson("01").names["mail"], []
    for seed in range(1, 21):
        train, test = ek.holdout(mail.y, test_size=0.25, seed=seed)
        answers = ek.models.LogisticRegression().fit(mail.X[train], mail.y[train]).predict(mail.X[test])
        results.append(ek.confusion_matrix(mail.y[test], answers).counts("spam"))
    return results


def worked():
    ab = run_lesson("01").names["ab"]
    blocked = median(1 - c.specificity for c in spambase_on_other_splits())
    return {"71%": ab.counts("A").recall, "87%": ab.counts("B").recall, "5%": blocked}


def test_the_ten_mails():
    lesson = run_lesson("01")
    assert lesson.names["c"] == ek.Counts(tp=1, fp=3, fn=2, tn=4)
    sorter = lesson.explorables[0]
    assert "a false negative" in sorter.set(mails_sorted=1).caption
    assert "a false positive" in sorter.set(mails_sorted=8).caption
    assert "TP 1, FP 3, FN 2, TN 4" in sorter.set(mails_sorted=10).caption


@pytest.mark.parametrize("counts", [(1, 3, 2, 4), (0, 0, 0, 5), (9, 1, 0, 33), (1, 3, 2, 994)])
def test_the_sorter_keeps_equal_tiles_inside_their_own_cells(counts):
    sizes = dict(zip(("TP", "FP", "FN", "TN"), counts, strict=True))
    places = [lesson01.CELLS[name] for name, size in sizes.items() for _ in range(size)]
    predicted, actual = ([["not spam", "spam"][i] for i in side] for side in zip(*places, strict=True))
    sorter = lesson01.mail_sorter(actual, predicted).set(mails_sorted=len(actual))
    listing, matrix = sorter.renderer.figure.axes
    areas = []
    for (name, middle), tiles in zip(lesson01.CELLS.items(), matrix.collections, strict=True):
        assert len(tiles.get_paths()) == sizes[name]
        assert all(abs(tile.vertices - middle).max() < 0.485 for tile in tiles.get_paths())
        areas += [tile.get_extents().size.prod() for tile in tiles.get_paths()]
    assert max(areas) == pytest.approx(min(areas))
    assert str(len(actual)) in [text.get_text() for text in listing.texts]


def test_a_reader_with_no_kernel_sees_the_mails_sorted():
    still = run_lesson("01").explorables[1]
    assert not still.controls and "TP 1, FP 3, FN 2, TN 4" in still.caption


def test_the_filter_that_learned_from_few_mails():
    names = run_lesson("01").names
    mail, few, test = names["mail"], names["few"], names["test"]
    model = ek.models.LogisticRegression().fit(mail.X[few], mail.y[few])
    assert len(few) == 70 and ek.accuracy(mail.y[few], model.predict(mail.X[few])) == 1
    blocked = ek.confusion_matrix(mail.y[test], model.predict(mail.X[test])).counts("spam").fp
    assert blocked == solutions.blocked_after_few_mails() > names["r"].fp


def test_the_faulty_tally_is_told_of_both_faults():
    assert ek.check("mend-tally", run_lesson("01").names["tally"]).text.startswith("Both faults")


def test_the_ab_table():
    ab = run_lesson("01").names["ab"]
    assert ab.counts("A") == ek.Counts(tp=50, fp=15, fn=20, tn=100)
    assert ab.table.sum(axis=1).tolist() == [70, 115]
    assert ab.table.sum(axis=0).tolist() == [65, 120]


@pytest.mark.parametrize(
    ("change", "cells"),
    [
        ({}, "TN 4, FP 3, FN 2, TP 1"),
        ({"rows": "predicted"}, "TN 4, FN 2, FP 3, TP 1"),
        ({"listed_first": "spam"}, "TP 1, FN 2, FP 3, TN 4"),
        ({"positive": "not spam"}, "TP 4, FN 3, FP 2, TN 1"),
    ],
)
def test_the_layouts_in_reading_order(change, cells):
    (ax,) = run_lesson("01").explorables[2].reset().set(**change).renderer.figure.axes
    texts = sorted(ax.texts, key=lambda text: text.get_position()[::-1])
    assert ", ".join(text.get_text().replace("\n", " ") for text in texts) == cells


def test_other_splits_look_as_good_and_mostly_block_a_little_less():
    shown, others = run_lesson("01").names["r"], spambase_on_other_splits()
    assert all(c.accuracy > 0.9 and 0.03 < 1 - c.specificity < 0.07 for c in others)
    assert sum(c.fp < shown.fp for c in others) > 0.75 * len(others)


def test_the_scikit_learn_call_agrees():
    names = run_lesson("01").names
    assert [names[name] for name in ("tp", "fp", "fn", "tn")] == [1, 3, 2, 4]


def test_the_bug_hunt():
    names = run_lesson("01").names
    broken = ek.confusion_matrix(names["from_the_inbox"], names["from_the_filter"])
    assert broken.labels == ("NotSpam", "Spam")
    assert broken.table.tolist() == [[0, 3, 4], [0, 1, 2]]  # the last column holds the invalid predictions
    sklearn_table = names["confusion_matrix"](names["from_the_inbox"], names["from_the_filter"])
    assert sklearn_table.tolist() == [[0, 0, 0], [4, 0, 3], [2, 0, 1]]
