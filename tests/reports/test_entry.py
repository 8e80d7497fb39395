"""Reports on the result of `read_predictions`."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import evalkit as ek


@pytest.mark.parametrize(("names", "positive"), [([0, 1], None), ([0, 1], 0), (["a", "b"], "a"), (["a", "b"], "b")])
def test_file_probabilities_are_those_of_positive_class(names, positive):
    actual, scores = ek.simulate.scores(100)
    table = {"y_true": np.array(names)[actual], f"prob_{names[0]}": 1 - scores, f"prob_{names[1]}": scores}
    report = ek.report(ek.read_predictions(pd.DataFrame(table)), positive=positive)
    assert report.to_dict()["metrics"]["roc_auc"]["value"] == pytest.approx(sk.roc_auc_score(actual, scores))
