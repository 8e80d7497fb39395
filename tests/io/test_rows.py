"""Models, splits, repeats and groups of rows."""

import numpy as np
import pandas as pd
import pytest

import evalkit as ek
from evalkit.io.results import Predictions
from tests.io.helpers import (
    BINARY,
    FOLD,
    LABEL_COLUMNS,
    TEXT,
    assert_refused,
    assert_same_outputs,
    create_features,
    create_predictions,
    create_repeats,
    create_stacked_models,
    read_table,
)


@pytest.mark.parametrize("text_labels", [True, False])
@pytest.mark.parametrize("rows", [8, 30, 300])
@pytest.mark.parametrize(
    "extra",
    [
        lambda n, rng: create_features(n),
        lambda n, rng: {"word_count": rng.integers(1, 50, n)},
        lambda n, rng: {"id": range(n), "n": rng.integers(1, 4, n), "size": rng.integers(1, 9, n)},
        lambda n, rng: {"id": range(n), "payment_method": rng.choice(["card", "cash"], n)},
        lambda n, rng: {"fold": np.arange(n) % 2, "date": pd.date_range("2024-01-01", periods=n)},
        lambda n, rng: {"patient": np.arange(n) // 2, "visit": np.arange(n) % 2},
        lambda n, rng: {"store": rng.integers(0, 3, n), "credit_score": rng.integers(300, 800, n)},
        lambda n, rng: {"sex_0": np.arange(n) % 2, "sex_1": 1 - np.arange(n) % 2, "x0": rng.random(n), "x1": 0.5},
        lambda n, rng: {"seed": 42, "model": "forest", "split": "test"},
    ],
)
def test_features_do_not_change_result(extra, rows, text_labels):
    expected = create_predictions(rows, text_labels=text_labels)
    extra_columns = pd.DataFrame(extra(rows, np.random.default_rng(1)), index=range(rows))
    for parts in (
        [extra_columns, expected],
        [expected, extra_columns],
        [expected[LABEL_COLUMNS], extra_columns],
        [extra_columns, expected[["actual", "score"]]],
    ):
        table = pd.concat(parts, axis=1)
        result = read_table(table, index=rows == 30)
        assert (
            isinstance(result, Predictions)
            and result.case_count == rows
            and result.actual.tolist() == expected.actual.tolist()
        )
        assert (result.scores.tolist() == expected.score.tolist()) if "score" in table else result.scores is None


def test_feature_named_model_is_split_with_note():
    frame = TEXT.assign(model=np.random.default_rng(1).choice(["Golf", "Polo"], 300))
    assert "model='none'" in repr(read_table(frame))
    assert_same_outputs(read_table(frame, model="none"), TEXT)


def create_visits(name):
    visits = [create_predictions(60, seed).assign(**{name: range(60), "visit": seed}) for seed in range(3)]
    return pd.concat(visits).assign(fold=np.arange(180) // 7 % 5)


@pytest.mark.parametrize("name", ["patient", "patient_id", "user"])
def test_recurring_person_is_group(name):
    frame = create_visits(name)
    report = ek.report(read_table(frame))
    assert (report.cases, report.groups) == (180, 60)
    assert read_table(frame, id=name).case_count == 60
    assert ek.report(read_table(pd.concat([frame.assign(repeat=1), frame.assign(repeat=2)]))).groups == 60


def test_recurring_id_with_visits_is_refused():
    frame = create_visits("id")
    assert_refused(frame, "group", "'id' recurs")
    report = ek.report(read_table(frame, group="id"))
    assert (report.cases, report.groups) == (180, 60)


@pytest.mark.parametrize("name", ["store_id", "category_id"])
def test_recurring_feature_id_is_refused(name):
    frame = TEXT.assign(**{name: BINARY.actual * 10 + FOLD})
    assert_refused(frame, "group", "id='none'")
    assert read_table(frame, id="none").case_count == 300


def test_index_that_restarts_in_each_fold():
    folds = [create_predictions(30, seed).assign(fold=seed) for seed in range(5)]
    shuffled = pd.concat([fold.sample(frac=1, random_state=seed, ignore_index=True) for seed, fold in enumerate(folds)])
    assert read_table(shuffled, index=True).case_count == 150
    ordered = pd.concat([fold.sort_values("actual", ignore_index=True) for fold in folds])
    assert_refused(ordered, "group", "id='none'", index=True)
    assert read_table(ordered, index=True, id="none").case_count == 150


def convert_to_caret(frame):
    resample = [f"Fold{fold + 1}.Rep{repeat + 1}" for fold, repeat in zip(frame.fold, frame["repeat"], strict=True)]
    columns = {
        "pred": frame.predicted,
        "obs": frame.actual,
        "ham": 1 - frame.score,
        "spam": frame.score,
        "rowIndex": frame.id + 1,
    }
    return pd.DataFrame(columns).assign(mtry=2, Resample=resample).reset_index(drop=True)


def convert_to_tidymodels(frame):
    columns = {".pred_class": frame.predicted, ".pred_ham": 1 - frame.score, ".pred_spam": frame.score}
    columns |= {
        "id": "Repeat" + frame["repeat"].astype(str),
        "id2": "Fold" + frame.fold.astype(str),
        ".row": frame.id + 1,
    }
    return pd.DataFrame(columns | {"truth": frame.actual, ".config": "Preprocessor1_Model1"})


def convert_to_mlr3(frame):
    columns = {"row_ids": frame.id, "truth": frame.actual, "response": frame.predicted, "prob.spam": frame.score}
    return pd.DataFrame(columns | {"prob.ham": 1 - frame.score, "iteration": frame["repeat"] * 5 + frame.fold})


@pytest.mark.parametrize(
    "serialize",
    [
        lambda frame: frame.to_csv(index=False),
        lambda frame: frame.drop(columns="id").to_csv(),
        lambda frame: frame.drop(columns="repeat").to_csv(index=False),
        lambda frame: frame.rename(columns={"id": "PassengerId", "repeat": "seed"}).reset_index(drop=True).to_csv(),
        lambda frame: frame.rename(columns={"id": "patient", "repeat": "run"}).to_csv(index=False),
        lambda frame: convert_to_caret(frame).to_csv(),
        lambda frame: convert_to_mlr3(frame).to_csv(index=False),
    ],
)
@pytest.mark.parametrize("shuffle", [True, False])
def test_repeats_are_not_new_cases(serialize, shuffle):
    table = create_repeats(shuffle)
    result = read_table(serialize(table))
    assert_same_outputs(result, table)
    assert result.case_count == 300
    assert read_table(serialize(table), id="none").case_count == 1200


def test_repeats_without_ids_are_matched_by_actual_sequence():
    assert read_table(create_repeats(shuffle=False).drop(columns="id")).case_count == 300
    shuffled = create_repeats().drop(columns="id")
    assert_refused(shuffled, "id", "cannot be matched")
    assert read_table(shuffled, id="none").case_count == 1200


def test_recurring_id_without_repeat_column_needs_option():
    frames = {"id": create_repeats().drop(columns=["repeat", "fold"]), ".row": convert_to_tidymodels(create_repeats())}
    for name, frame in frames.items():
        assert_refused(frame, "group", f"id='{name}'")
        assert read_table(frame, id=name).case_count == 300


def test_copies_of_actual_sequence_are_refused():
    frame = create_stacked_models().drop(columns="id").rename(columns={"model": "who"})
    assert_refused(frame, "id", "2 copies.*model= or repeat=")
    assert list(read_table(frame, model="who").models) == ["tree", "knn"]
    assert read_table(frame, repeat="who").case_count == 300
    assert read_table(frame, id="none").case_count == 600


def test_overlapping_test_sets():
    frame = pd.concat([TEXT.assign(id=range(300), run=seed).sample(60, random_state=seed) for seed in range(10)])
    assert read_table(frame).case_count == frame.id.nunique()


@pytest.mark.parametrize("rows", [6, 300])
@pytest.mark.parametrize(
    "serialize",
    [
        lambda frame: frame.to_csv(index=False),
        lambda frame: frame.drop(columns="id").to_csv(),
        lambda frame: frame.drop(columns="id").rename(columns={"model": "Classifier"}).to_csv(index=False),
        lambda frame: frame.sort_values("id", kind="stable").drop(columns="id").to_csv(index=False),
        lambda frame: (
            frame.rename(columns={"model": "wflow_id", "id": ".row"})
            .assign(model=frame.model + "s")
            .to_csv(index=False)
        ),
        lambda frame: frame.assign(fit_time=frame.model.str.len(), fold=frame.id % 3).to_csv(index=False),
    ],
)
def test_stacked_models(serialize, rows):
    result = read_table(serialize(create_stacked_models(rows)))
    assert result.paired and list(result.models) == ["tree", "knn"]
    assert_same_outputs(result.models["tree"], create_predictions(rows))
    assert_same_outputs(result.models["knn"], create_predictions(rows, seed=1))


def test_model_column_with_unknown_name_needs_option():
    tuned = pd.concat([convert_to_caret(create_repeats()).assign(mtry=mtry) for mtry in (2, 5)], ignore_index=True)
    assert_refused(tuned, "group", "model=", index=True)
    result = read_table(tuned, index=True, model="mtry")
    assert result.paired
    assert {name: model.case_count for name, model in result.models.items()} == {"mtry 2": 300, "mtry 5": 300}


@pytest.mark.parametrize(("name", "options"), [("id", {}), ("", {}), ("index", {}), ("url", {"id": "url"})])
def test_shuffled_models_are_paired_by_id(name, options):
    frame = create_stacked_models().sample(frac=1, random_state=0).set_index("id").rename_axis(name)
    result = read_table(frame, index=True, **options)
    assert result.paired
    score_pairs = sorted(zip(result.models["tree"].scores, result.models["knn"].scores, strict=True))
    assert score_pairs == sorted(zip(TEXT.score, create_predictions(seed=1).score, strict=True))


def test_models_with_different_cases_are_not_paired():
    stacked = create_stacked_models()
    shuffled = stacked.sample(frac=1, random_state=0).sort_values("model", kind="stable")
    for frame in (
        shuffled.drop(columns="id"),
        shuffled.assign(id=[*range(300)] * 2),
        stacked[:-5],
        stacked[:-5].drop(columns="id"),
        stacked.assign(id=range(600))[:400],
    ):
        result = read_table(frame)
        assert not result.paired
        assert {name: model.case_count for name, model in result.models.items()} == frame.model.value_counts().to_dict()


def test_melted_and_repeated_models():
    wide = TEXT[["actual"]].assign(tree=TEXT.predicted, knn=create_predictions(seed=1).predicted)
    assert_same_outputs(
        read_table(wide.melt("actual"), predicted="value").models["knn"], create_predictions(seed=1), scores=False
    )
    result = read_table(
        pd.concat([create_repeats(shuffle=False).assign(model=name) for name in "ab"]).drop(columns="id")
    )
    assert result.paired
    assert result.models["b"].case_count == 300


@pytest.mark.parametrize(("name", "options"), [("split", {}), ("Data Set", {}), ("phase", {"split": "phase"})])
def test_splits_are_separate_with_test_first(name, options):
    result = read_table(TEXT.assign(**{name: np.repeat(["train", "validation", "test"], 100)}), **options)
    assert list(result.models) == ["test", "validation", "train"]
    assert result.paired_names == ["test"]
    assert_same_outputs(result.models["test"], TEXT[200:])


def test_boolean_split_puts_test_rows_first():
    for name, values in [("is_train", [1, 0]), ("is_test", [False, True])]:
        first, _ = read_table(TEXT.assign(**{name: np.repeat(values, 150)})).models.values()
        assert_same_outputs(first, TEXT[150:])


def test_splits_crossed_with_models():
    frame = create_stacked_models()
    result = read_table(frame.assign(split=np.where(frame.id < 200, "train", "test")))
    assert list(result.models) == ["test, tree", "test, knn", "train, tree", "train, knn"]
    assert result.paired_names == ["test, tree", "test, knn"]
    assert_same_outputs(result.models["test, knn"], create_predictions(seed=1)[200:])


def test_model_limit():
    assert_refused(TEXT.assign(net=np.arange(300) // 2), "model", "100 models", model="net")
    assert_refused(TEXT.assign(model=np.arange(300) // 2), "model", "100 models")
