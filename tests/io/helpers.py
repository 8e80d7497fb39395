"""The tables and assertions that the reader's tests share."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import evalkit as ek
from evalkit._validation.errors import OptionError

NAMES = np.array(["ham", "spam"])
LABEL_COLUMNS = ["actual", "predicted"]
FOLD = np.arange(300) % 5
BODY = "actual,predicted\n" + "spam,spam\nham,ham\nspam,ham\n" * 3  # the next line is line 11


def create_file(table, index=False):
    content = table.to_csv(index=index) if isinstance(table, pd.DataFrame | pd.Series) else table
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def read_table(table, index=False, **options):
    return ek.read_predictions(create_file(table, index), **options)


def assert_refused(table, option, message=None, **options):
    """Assert that reading `table` raises an OptionError for `option`, and return the error."""
    with pytest.raises(OptionError, match=message) as error:
        read_table(table, **options)
    assert error.value.option == option
    return error.value


def create_workbook(**tables):
    book = openpyxl.Workbook()
    file = io.BytesIO()
    for name, rows in tables.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def create_predictions(rows=300, seed=0, text_labels=True):
    """Return one model's outputs. The actual labels do not depend on `seed`."""
    truth = np.random.default_rng(99).permutation(np.arange(rows) % 3 == 0).astype(int)
    score = (1 / (1 + np.exp(1 - 2 * truth - np.random.default_rng(seed).normal(0, 1.2, rows)))).round(5)
    names = NAMES if text_labels else np.arange(2)
    return pd.DataFrame({"actual": names[truth], "predicted": names[(score >= 0.5) * 1], "score": score})


def create_features(rows=300):
    rng = np.random.default_rng(7)
    return pd.DataFrame(
        {"age": rng.integers(18, 90, rows), "sex": rng.integers(0, 2, rows), "x0": rng.random(rows).round(3)}
    )


def get_label_pairs(result):
    return sorted(zip(result.actual.tolist(), result.predicted.tolist(), strict=True))


def assert_same_outputs(result, expected, scores=True):
    assert result.actual.tolist() == expected.actual.tolist()
    assert result.predicted.tolist() == expected.predicted.tolist()
    if scores:
        assert result.scores_for(result.labels[-1]) == pytest.approx(expected.score.to_numpy())


def create_repeats(shuffle=True, rows=300):
    parts = [
        create_predictions(rows, seed).assign(id=range(rows), repeat=seed, fold=np.roll(FOLD, seed)[:rows])
        for seed in range(4)
    ]
    return pd.concat([part.sample(frac=1, random_state=i) if shuffle else part for i, part in enumerate(parts)])


def create_stacked_models(rows=300):
    return pd.concat(
        [create_predictions(rows, seed).assign(id=range(rows), model=name) for seed, name in enumerate(["tree", "knn"])]
    )


TEXT = create_predictions()
BINARY = create_predictions(text_labels=False)
