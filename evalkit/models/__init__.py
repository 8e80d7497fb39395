"""Four small classifiers for the lessons to evaluate. Each is a scikit-learn estimator."""

from .classifiers import LogisticRegression, Majority, NaiveBayes, NearestNeighbors

__all__ = ["LogisticRegression", "Majority", "NaiveBayes", "NearestNeighbors"]
