"""Create the inputs of a report, and parse its output."""

import json
import re

import numpy as np
from bs4 import BeautifulSoup

import evalkit as ek


def expand_table(table):
    """Return the actual and predicted labels of a confusion matrix whose rows are the actual classes."""
    return np.repeat(list(np.ndindex(np.shape(table))), np.ravel(table), axis=0).T


def get_pitfall_texts(*columns, **options):
    return {pitfall.name: pitfall.text for pitfall in ek.report(*columns, **options).pitfalls}


def get_pitfall_names(*columns, **options):
    return set(get_pitfall_texts(*columns, **options))


def split_cells(result):
    return [re.split(r"\s{2,}", line.strip()) for line in repr(result).splitlines()]


def assert_renders_cleanly(report):
    """Assert that the text and HTML of `report` show no nan or NumPy repr, and that its JSON is valid."""
    for text in (repr(report), BeautifulSoup(report.to_html(), "html.parser").get_text(" ")):
        assert re.findall(r"\bnan\b|\bnp\.\w+", text) == []
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False)) == report.to_dict()
