import numpy as np
import pytest

import evalkit as ek

from .running import run_lesson

GIVEN = {"0.2", "0.25", "0.5", "0.7", "90%"}


def worked():
    return {}


def test_the_answers_fit_the_arrays_in_the_notebook():
    names = run_lesson("numpy_primer").names
    missed = ek.sweep(names["labels"], names["chances"]).at(0.5).fn
    good = sum(row.count(False) <= 1 for row in names["hits"].tolist())
    assert ek.check("count-with-masks", missed).status == "correct"
    assert ek.check("count-along-rows", good).status == "correct"


@pytest.mark.parametrize("code", ["flagged and is_spam", "flagged or is_spam", "not flagged"])
def test_pythons_own_words_fail_on_masks(code):
    with pytest.raises(ValueError, match="ambiguous"):
        eval(code, dict(run_lesson("numpy_primer").names))


def test_every_call_in_the_table_runs():
    a = np.arange(8)
    names = {"np": np, "a": a, "b": a[::-1], "mask": a > 3, "X": a.reshape(2, 4), "rng": np.random.default_rng(0)}
    rows = [line for line in run_lesson("numpy_primer").cells[-1].source.splitlines() if line.startswith("|`")]
    results = [eval(row.split("`")[1], names) for row in rows]
    assert [result.tolist() for result in results[:2]] == [[0, 1, 2], [0, 5, 10]]
