"""Cloning, fitting and querying the model of each fold."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    cross_val_predict,
)
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

import evalkit as ek
from tests.model_selection.helpers import X, Y


class MemorizingModel:
    def __init__(self):
        self.seen = {}

    def fit(self, X, y):
        self.seen.update(zip(X, y, strict=True))

    def predict(self, X):
        return [self.seen.get(x, 0) for x in X]


@pytest.mark.parametrize(("model", "lowest"), [(ek.models.NaiveBayes(), 0), (RidgeClassifier(), -np.inf)])
def test_class_absent_from_training_gets_lowest_score(model, lowest):
    X, y = np.arange(12.0)[:, None], list("abc") * 4
    cv = ek.cross_validate(model, X, y, [([0, 2, 3, 5], [7, 8, 9])])
    assert cv.scores("b").tolist() == [lowest] * 3


def test_each_fold_gets_new_model():
    model, y = MemorizingModel(), [0, 1] * 3
    assert ek.cross_validate(model, list(range(6)), y, folds=3).per_fold(ek.accuracy).tolist() == [0.5] * 3
    assert model.seen == {}
    model.classes_ = [0, 1]
    with pytest.raises(ValueError, match="already fitted"):
        ek.cross_validate(model, list(range(6)), y, folds=3)


def test_fitted_estimator_is_reset_for_each_fold():
    X, y = ek.simulate.clouds(60, features=200, separation=0)
    fitted = LogisticRegression(warm_start=True).fit(X, y)
    unfitted = ek.cross_validate(LogisticRegression(), X, y, 3)
    np.testing.assert_array_equal(ek.cross_validate(fitted, X, y, 3).probabilities, unfitted.probabilities)


def test_dataframes_and_text_reach_pipeline_unchanged():
    X, y = ek.simulate.clouds(40, separation=9)
    frame = pd.DataFrame(X, columns=["a", "b"], index=np.arange(40)[::-1])
    by_name = make_pipeline(make_column_transformer(("passthrough", ["a", "b"])), LogisticRegression())
    assert ek.cross_validate(by_name, frame, pd.Series(y, frame.index), 4).pooled(ek.accuracy) == 1
    texts = ["free money" if label else "team meeting" for label in y]
    assert ek.cross_validate(make_pipeline(CountVectorizer(), MultinomialNB()), texts, y, 4).pooled(ek.accuracy) == 1
    with pytest.raises(ValueError, match="indexes of X and y"):
        ek.cross_validate(by_name, frame, pd.Series(y), 4)


@pytest.mark.parametrize("classes", [2, 3])
def test_decision_function_supplies_scores(classes):
    y = np.minimum(Y + (X[:, 0] > 1), classes - 1)
    cv = ek.cross_validate(LinearSVC(), X, y, 4)
    margins = cross_val_predict(LinearSVC(), X, y, cv=list(ek.kfold(y, 4)), method="decision_function")
    assert cv.scores(0) == pytest.approx(-margins if classes == 2 else margins[:, 0], abs=1e-4)
    assert cv.report(1).measures["roc_auc"].estimate.value == approx(cv.per_fold(ek.roc_auc, positive=1).mean())
    assert cv.pooled(ek.roc_auc, positive=1) > 0.5
    with pytest.raises(ValueError, match="predict_proba"):
        cv.pooled(ek.brier, positive=1)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: model,
        lambda model: make_pipeline(StandardScaler(), model),
        lambda model: GridSearchCV(make_pipeline(StandardScaler(), model), {"standardscaler__with_std": [False]}),
        lambda model: GridSearchCV(make_pipeline(GaussianNB()), {"gaussiannb": [model]}),
    ],
)
def test_frozen_estimator_is_refused(wrap):
    with pytest.raises(ValueError, match="already fitted"):
        ek.cross_validate(wrap(FrozenEstimator(KNeighborsClassifier(1).fit(X, Y))), X, Y, 3)


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, np.ndarray.tolist])
def test_precomputed_kernel_matches_sklearn(container):
    folds = ek.kfold(Y, 3)
    cv = ek.cross_validate(SVC(kernel="precomputed"), container(X @ X.T), Y, folds)
    assert cv.scores() == approx(
        cross_val_predict(SVC(kernel="precomputed"), X @ X.T, Y, cv=folds, method="decision_function")
    )


@pytest.mark.parametrize("container", [sparse.coo_matrix, sparse.coo_array, sparse.csc_array])
def test_sparse_features_match_dense(container):
    expected = ek.cross_validate(LogisticRegression(), X, Y, 3).probabilities
    assert ek.cross_validate(LogisticRegression(), container(X), Y, 3).probabilities == approx(expected, abs=1e-6)


@pytest.mark.parametrize("wrap", [lambda search: search, lambda search: make_pipeline(StandardScaler(), search)])
def test_inner_search_receives_training_groups(wrap):
    received_groups = []

    class RecordingGroupKFold(GroupKFold):
        def split(self, X, y=None, groups=None):
            received_groups.append(groups.tolist())
            return super().split(X, y, groups)

    model = wrap(GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9]}, cv=RecordingGroupKFold(2)))
    groups = np.arange(200) % 10
    folds = ek.kfold(Y, 2, groups=groups)
    ek.cross_validate(model, X, Y, folds)
    assert received_groups == [groups[train].tolist() for train, _ in folds]
    with pytest.raises(ValueError, match="groups="):
        ek.cross_validate(model, X, Y, 2)
