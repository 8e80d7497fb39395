"""The files that pandas, polars, R and LibreOffice write give the same metrics as scikit-learn.

Each file in tool_files/ is a tool's unedited output. It holds the predictions of a logistic regression on mean radius
and mean texture for 30 held-out rows of scikit-learn's breast cancer data (Wolberg, Street and Mangasarian). The r-*
files come from R's glm, and the others from scikit-learn's LogisticRegression. LibreOffice converted pandas.csv.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import evalkit as ek

SAMPLE_DIRECTORY = Path(__file__).with_name("tool_files")
POSITIVE = "malignant"


@pytest.mark.parametrize("path", sorted(SAMPLE_DIRECTORY.iterdir()), ids=lambda path: path.name)
def test_metrics_match_scikit_learn(path):
    reference = pd.read_csv(SAMPLE_DIRECTORY / ("r-write-csv.csv" if path.name.startswith("r-") else "pandas.csv"))
    actual, predicted, scores = (reference[name] for name in reference.columns[-3:])
    expected = {
        "accuracy": metrics.accuracy_score(actual, predicted),
        "f1": metrics.f1_score(actual, predicted, pos_label=POSITIVE),
        "roc_auc": metrics.roc_auc_score(actual == POSITIVE, scores),
        "average_precision": metrics.average_precision_score(actual == POSITIVE, scores),
    }

    predictions = ek.read_predictions(path)
    result = ek.report(predictions, positive=POSITIVE).to_dict()

    assert result["matrix"] == metrics.confusion_matrix(actual, predicted).tolist()
    assert {name: result["metrics"][name]["value"] for name in expected} == pytest.approx(expected)
    np.testing.assert_allclose(predictions.scores, scores, rtol=0, atol=1e-10)  # to_json keeps 10 decimals
