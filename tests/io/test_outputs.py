"""Assigning the columns of actual labels, predictions and scores."""

import numpy as np
import pandas as pd
import pytest

import evalkit as ek
from evalkit.io.results import SeveralModels
from tests.io.helpers import (
    BINARY,
    LABEL_COLUMNS,
    TEXT,
    assert_refused,
    assert_same_outputs,
    create_features,
    create_predictions,
    read_table,
)

CONFIDENCE = np.maximum(TEXT.score, 1 - TEXT.score)


@pytest.mark.parametrize("text_labels", [True, False])
@pytest.mark.parametrize(
    ("predicted_names", "scores", "names"),
    [
        (["pred_tree", "pred_knn"], [], None),
        (["y_pred_1", "y_pred_0"], [], None),
        (["TreePrediction", "KnnPrediction"], [], None),
        ([], ["prob_tree", "prob_knn"], None),
        ([], ["score_1", "score_2"], None),
        ([], ["tree_pred", "knn_pred"], None),
        (["tree_pred", "knn_pred"], ["tree_proba", "knn_proba"], ["tree", "knn"]),
    ],
)
def test_models_side_by_side(predicted_names, scores, names, text_labels):
    runs = [create_predictions(seed=seed, text_labels=text_labels) for seed in range(2)]
    columns = {name: each.predicted for name, each in zip(predicted_names, runs, strict=False)}
    columns |= {name: each.score for name, each in zip(scores, runs, strict=False)}
    result = read_table(pd.DataFrame({"y_true": runs[0].actual} | columns), index=True)
    assert (
        isinstance(result, SeveralModels)
        and result.paired
        and list(result.models) == (names or predicted_names or scores)
    )
    for model, expected in zip(result.models.values(), runs, strict=True):
        assert not predicted_names or model.predicted.tolist() == expected.predicted.tolist()
        assert not scores or model.scores.tolist() == expected.score.tolist()
    for attribute in ("actual", "predicted", "scores"):
        with pytest.raises(ValueError, match=r"several models.*ek.report\(p\)"):
            getattr(result, attribute)


@pytest.mark.parametrize("role", ["predicted", "score"])
def test_models_with_bare_names_need_option(role):
    frame = TEXT[["actual"]].assign(tree=TEXT[role], knn=create_predictions(seed=1)[role])
    assert assert_refused(frame, "predicted", "score=").candidates == list(frame)
    result = read_table(frame, **{role: "tree, knn"})
    assert result.paired
    assert list(result.models) == ["tree", "knn"]


@pytest.mark.parametrize("other", [BINARY.score * 8 - 4, (BINARY.score * 100).round()])
def test_scores_need_not_be_probabilities(other):
    result = ek.read_predictions(pd.DataFrame({"y_true": BINARY.actual, "score_a": BINARY.score, "score_b": other}))
    assert list(result.models) == ["score_a", "score_b"] and result.models["score_b"].scores.tolist() == other.tolist()


def test_score_columns_name_model_and_class():
    columns = {"lr_pred": TEXT.predicted, "rf_pred": TEXT.actual, "lr_prob_ham": 1 - TEXT.score, "rf_prob_ham": 0.5}
    result = read_table(TEXT[["actual"]].assign(**columns, credit_score=create_features().age))
    assert list(result.models) == ["lr", "rf"]
    assert_same_outputs(result.models["lr"], TEXT)


def test_feature_is_not_third_model():
    frame = TEXT[["actual"]].assign(pred_a=TEXT.predicted, pred_b=TEXT.actual, credit_score=create_features().age)
    assert list(read_table(frame).models) == ["pred_a", "pred_b"]


@pytest.mark.parametrize(("values", "message"), [(BINARY.actual, "'pred_b'.*same names"), ("NA", "'pred_b'.*missing")])
def test_second_model_with_invalid_labels_is_refused(values, message):
    frame = TEXT[["actual"]].assign(pred_a=TEXT.predicted, pred_b=values)
    assert_refused(frame, "labels", message)
    assert_same_outputs(read_table(frame, predicted="pred_a"), TEXT, scores=False)


def test_generic_name_yields_to_specific_name():
    assert read_table(TEXT.assign(pred_old="ham")).unused_columns == ["pred_old"]
    assert read_table(TEXT.assign(label=TEXT.predicted)).unused_columns == ["label"]
    frame = TEXT[LABEL_COLUMNS].assign(score=(TEXT.actual == TEXT.predicted) * 1)
    assert read_table(frame).scores is None
    assert_same_outputs(read_table(frame.assign(spam_prob=TEXT.score)), TEXT)


def test_ambiguous_columns_are_refused():
    assert assert_refused("a,b\n1,0\n", "actual").candidates == ["a", "b"]
    assert assert_refused(TEXT.assign(prob=CONFIDENCE, proba=TEXT.score), "score").candidates == ["prob", "proba"]
    assert assert_refused(TEXT.assign(true_label=TEXT.predicted), "actual").candidates == ["actual", "true_label"]


@pytest.mark.parametrize("name", ["y", "class"])
def test_common_feature_name_yields_to_label(name):
    frame = BINARY.rename(columns={"actual": "label"}).assign(**{name: create_features().sex})
    assert_same_outputs(read_table(frame), BINARY)


@pytest.mark.parametrize(
    ("name", "role", "options"),
    [
        ("actual_delay", "actual", {"actual": "label"}),
        ("response", "predicted", {"predicted": "none"}),
        ("p", "score", {"score": "score"}),
    ],
)
def test_feature_with_role_name_is_refused(name, role, options):
    frame = pd.DataFrame({"label": BINARY.actual, "score": BINARY.score, name: create_features().sex})
    assert name in assert_refused(frame, role).candidates
    assert read_table(frame, **options).columns == {"actual": "label", "score": "score"}


def test_same_labels_as_numbers_and_as_text():
    frame = BINARY[LABEL_COLUMNS].assign(true_label=TEXT.actual, pred_label=TEXT.predicted)
    assert_same_outputs(read_table(frame), TEXT, scores=False)
    assert_same_outputs(read_table(frame.drop(columns="pred_label")), BINARY, scores=False)


@pytest.mark.parametrize("options", [{}, {"predicted": "y_pred"}, {"score": "y_pred"}])
def test_probabilities_under_y_pred_are_scores(options):
    result = read_table("y_true,y_pred\n1,0.7\n0,0.2\n", **options)
    assert result.predicted is None
    assert result.scores.tolist() == [0.7, 0.2]


def test_confidence_without_predictions_needs_option():
    frame = TEXT[["actual"]].assign(confidence=CONFIDENCE)
    assert_refused(frame, "predicted", "score=")
    assert read_table(frame, score="confidence").scores.tolist() == CONFIDENCE.tolist()


def create_probabilities(names):
    rng = np.random.default_rng(3)
    table = rng.dirichlet([1, 1, 1], 200).round(4)
    return np.array(names)[[rng.choice(3, p=row / row.sum()) for row in table]], table


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize("pattern", ["{}", ".pred_{}", "prob.{}", "p{}", "P({})", "{}_prob", "prediction_score_{}"])
@pytest.mark.parametrize("names", [["Cat", "Not cat", "Owl"], [0, 1, 10], [-1, 0, 1]])
def test_probability_column_for_each_class(names, pattern, scale):
    if pattern == "p{}" and -1 in names:
        pattern = "p_{}"
    actual, table = create_probabilities(names)
    columns = {pattern.format(names[i]): table[:, i] * scale for i in (2, 0, 1)}
    result = read_table(
        create_features(200).assign(target=actual, **columns), labels=names[::-1] if scale == 100 else None
    )
    assert result.scores == pytest.approx(table) and result.scores_for(names[1]) == pytest.approx(table[:, 1])
    assert result.predicted.tolist() == np.array(names)[table.argmax(axis=1)].tolist() and "likeliest" in repr(result)


def test_incomplete_or_improper_probabilities():
    actual, table = create_probabilities(["a", "b", "c"])
    frame = pd.DataFrame(table, columns=["prob_a", "prob_b", "prob_c"]).assign(truth=actual)
    with pytest.raises(ValueError, match="do not add up.*labels="):
        read_table(frame[frame.truth != "b"])
    assert read_table(frame[frame.truth != "b"], labels=[*"abc"]).scores == pytest.approx(table[actual != "b"])
    with pytest.raises(ValueError, match="Line 152.*add up"):
        read_table(frame.assign(prob_b=frame.prob_b + (frame.index == 150)))
    with pytest.raises(ValueError, match="do not add up.*score="):
        read_table(frame.assign(prob_a=frame.prob_a / 9, prob_b=frame.prob_b / 9))
    with pytest.raises(ValueError, match="score="):
        read_table(frame.set_axis(["prob_0", "prob_1", "prob_2", "truth"], axis=1))
    assert_same_outputs(read_table(TEXT[LABEL_COLUMNS].assign(prob_ham=1 - TEXT.score)), TEXT)
    assert_same_outputs(read_table(TEXT[LABEL_COLUMNS].assign(proba=TEXT.score)), TEXT)
    two = {f"{name}_p_{c}": s for name in ("lr", "rf") for c, s in (("ham", 1 - TEXT.score), ("spam", TEXT.score))}
    assert [each.scores.shape for each in read_table(TEXT[["actual"]].assign(**two)).models.values()] == [(300, 2)] * 2


@pytest.mark.parametrize("pattern", [".pred_{}", "prob_{}"])
def test_class_name_may_contain_excluded_word(pattern):
    actual, probabilities = create_probabilities(["early", "late", "on_time"])
    frame = pd.DataFrame(probabilities, columns=[pattern.format(label) for label in sorted(set(actual))])
    assert read_table(frame.assign(truth=actual)).scores == pytest.approx(probabilities)


def test_automl_formats():
    h2o = pd.DataFrame(
        {"predict": BINARY.predicted, "p0": 1 - BINARY.score, "p1": BINARY.score, "churn": BINARY.actual}
    )
    assert_same_outputs(read_table(h2o, actual="churn"), BINARY)
    autogluon = pd.DataFrame(
        {"label": np.where(BINARY.actual, " >50K", " <=50K"), " <=50K": 1 - TEXT.score, " >50K": TEXT.score}
    )
    assert read_table(autogluon).scores_for(">50K") == pytest.approx(TEXT.score)
    assert (
        read_table(pd.DataFrame({"obs": BINARY.actual == 1, "False": 1 - TEXT.score, "True": TEXT.score})).scores.ndim
        == 2
    )


def test_spark_probability_vectors_are_unused():
    frame = pd.DataFrame(
        {"label": BINARY.actual * 1.0, "rawPrediction": "[1.5,-1.5]", "prediction": BINARY.predicted * 1.0}
    )
    result = read_table(frame.assign(probability=[f"[{1 - score},{score}]" for score in BINARY.score]))
    assert_same_outputs(result, BINARY, scores=False)
    assert result.unused_columns == ["rawPrediction", "probability"]


@pytest.mark.parametrize("scale", [1, 100])
@pytest.mark.parametrize(("predicted", "score"), [("prediction_label", "prediction_score"), ("Label", "Score")])
def test_pycaret_confidence_is_not_ranked(predicted, score, scale):
    frame = create_features().assign(churn=BINARY.actual, **{predicted: BINARY.predicted, score: CONFIDENCE * scale})
    assert "churn" in assert_refused(frame, "actual").candidates
    result = read_table(frame, actual="churn", predicted=predicted)
    assert_same_outputs(result, BINARY, scores=False)
    assert "confidence" in str(ek.report(result))
    assert "roc_auc" not in ek.report(result).to_dict()["metrics"]


@pytest.mark.parametrize("confidence", [CONFIDENCE, 1])
def test_weka_table(confidence):
    frame = TEXT[LABEL_COLUMNS].replace({"ham": "1:ham", "spam": "2:spam"})
    errors = np.where(TEXT.actual == TEXT.predicted, "", "+")
    result = read_table(frame.assign(**{"inst#": np.arange(300) % 30 + 1}, error=errors, prediction=confidence))
    assert_same_outputs(result, frame, scores=False)
    assert result.case_count == 300
    assert "roc_auc" not in ek.report(result, positive="2:spam").to_dict()["metrics"]
