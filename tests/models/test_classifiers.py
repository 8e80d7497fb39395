"""The bundled classifiers agree with scikit-learn's, and work in its pipelines and searches."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import evalkit as ek
from tests.metrics.helpers import assert_close

MODEL_CLASSES = [getattr(ek.models, name) for name in ek.models.__all__]
X, Y = ek.simulate.clouds(120, separation=1.5, seed=0)


@pytest.mark.parametrize("name", ["thyroid", "vowels"])
@pytest.mark.parametrize(
    ("model", "reference_model", "tolerance"),
    [
        (ek.models.NaiveBayes(), GaussianNB(), 1e-9),
        (ek.models.NearestNeighbors(3), make_pipeline(StandardScaler(), KNeighborsClassifier(3)), 1e-12),
        (
            ek.models.LogisticRegression(),
            make_pipeline(StandardScaler(), LogisticRegression(tol=1e-9, max_iter=999)),
            5e-3,
        ),
    ],
)
def test_cross_validated_probabilities_match_sklearn(name, model, reference_model, tolerance):
    data = ek.datasets.load(name)
    features = data.X + np.random.default_rng(0).normal(0, 1e-3, data.X.shape)  # no two rows tie as neighbours
    folds = ek.kfold(data.y, 3)
    with warnings.catch_warnings(action="ignore"):
        reference = cross_val_predict(reference_model, features, data.y, cv=folds, method="predict_proba")
    np.testing.assert_allclose(
        ek.cross_validate(model, features, data.y, folds).probabilities, reference, atol=tolerance
    )
    assert_close(ek.cross_validate(reference_model, features, data.y, folds).probabilities, reference)


@pytest.mark.parametrize("model_class", MODEL_CLASSES)
def test_grid_search_scores_pipeline_by_roc_auc(model_class):
    labels = np.where(Y, "spam", "ham")
    folds = ek.kfold(labels, 3)
    pipeline = make_pipeline(StandardScaler(), model_class())
    search = GridSearchCV(pipeline, {}, scoring="roc_auc", cv=folds, error_score="raise").fit(X, labels)
    expected = [
        roc_auc_score(Y[test], model_class().fit(X[train], Y[train]).predict_proba(X[test])[:, 1])
        for train, test in folds
    ]
    assert search.best_score_ == pytest.approx(np.mean(expected))
    assert search.predict(X).tolist() == model_class().fit(X, labels).predict(X).tolist()


def test_grid_search_sets_k():
    search = GridSearchCV(ek.models.NearestNeighbors(), {"k": [1, 25]}, scoring="roc_auc").fit(X, Y)
    assert search.best_estimator_.k == 25


@pytest.mark.parametrize("model_class", MODEL_CLASSES)
def test_single_training_class_has_probability_one(model_class):
    assert model_class().fit([0, 1], ["a", "a"]).predict_proba([5]).tolist() == [[1]]


@pytest.mark.parametrize("model_class", MODEL_CLASSES)
def test_cross_validation_discards_earlier_fit(model_class):
    expected = ek.cross_validate(model_class(), X, Y, 3).probabilities
    assert_close(ek.cross_validate(model_class().fit(X, Y), X, Y, 3).probabilities, expected)


def test_neighbors_tied_with_kth_all_vote():
    model = ek.models.NearestNeighbors(1).fit([-1, 1, 1, 9], list("abba"))
    assert model.predict_proba([0])[0] == pytest.approx([1 / 3, 2 / 3])


@pytest.mark.parametrize("k", [0, 1.5, 121])
def test_fit_rejects_invalid_k(k):
    with pytest.raises(ValueError, match=str(k)):
        ek.models.NearestNeighbors(k).fit(X, Y)


def test_predict_requires_fit():
    with pytest.raises(NotFittedError):
        ek.models.NaiveBayes().predict(X)


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ([[1, 2, 3]], "3 columns"),
        ([[1, np.nan]], "row 0, column 1"),
        ([], "shape"),
        (pd.DataFrame(X, columns=["b", "a"]), "'b', 'a'"),
    ],
)
def test_predict_rejects_invalid_features(features, message):
    model = ek.models.NaiveBayes().fit(pd.DataFrame(X, columns=["a", "b"]), Y)
    with pytest.raises(ValueError, match=message):
        model.predict(features)
