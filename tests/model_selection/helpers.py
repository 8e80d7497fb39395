"""The data and models that the cross-validation tests share."""

from sklearn.model_selection import RepeatedStratifiedKFold

import evalkit as ek

X, Y = ek.simulate.clouds(200, separation=1.5, prevalence=0.4)
NAIVE_BAYES = ek.models.NaiveBayes()
NEAREST_NEIGHBOR = ek.models.NearestNeighbors(k=1)


def cross_validate_repeatedly(model, repeat_count=10):
    return ek.cross_validate(model, X, Y, RepeatedStratifiedKFold(n_splits=5, n_repeats=repeat_count, random_state=0))
