"""The course's four real data sets. Their credits are in `data/README.md`."""

from dataclasses import dataclass

import numpy as np

from evalkit._display.tables import Table, TableDisplay
from evalkit._validation.arrays import Array

from .resources import bundled

FOLDER = bundled("data")
NAMES = ("digits", "spambase", "thyroid", "vowels")


@dataclass(frozen=True, repr=False, eq=False)
class Dataset(TableDisplay):
    """`X` has a row for each case and a column for each of `features`; `y` holds the labels."""

    name: str
    X: Array
    y: Array
    features: list[str]
    groups: Array | None  # the speaker of each vowel

    def to_table(self) -> Table:
        labels, sizes = np.unique(self.y, return_counts=True)
        rows = [(label, size, f"{size / len(self.y):.1%}") for label, size in zip(labels, sizes.tolist(), strict=True)]
        title = f"{self.name}: {len(self.y):,} rows, {len(self.features)} features"
        return Table(title, ["class", "rows", "share"], rows)


def load(name: str) -> Dataset:
    """Load "spambase", "thyroid", "vowels" or "digits".

    >>> load("thyroid").X.shape
    (2694, 4)
    """
    if name not in NAMES:
        raise ValueError(f"There is no data set called {name!r}. Choose from {', '.join(NAMES)}.")
    header, *lines = (FOLDER / f"{name}.csv").read_text(encoding="utf-8").splitlines()
    features = header.split(",")[:-1]
    X = np.loadtxt(lines, delimiter=",", usecols=range(len(features)))
    y = np.array([line.rpartition(",")[2] for line in lines])
    if name == "vowels":
        return Dataset(name, X[:, 1:], y, features[1:], X[:, 0].astype(int))
    return Dataset(name, X, y.astype(int) if name == "digits" else y, features, None)
