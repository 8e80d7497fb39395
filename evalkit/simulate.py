"""Made-up data, for when a lesson needs to know the truth."""

import numpy as np

from ._validation.arrays import Array, check_fraction, check_integer


def clouds(
    n: int, *, features: int = 2, separation: float = 2.0, prevalence: float = 0.5, seed: int = 0
) -> tuple[Array, Array]:
    """`X` and 0/1 labels `y`: two bell-shaped clouds whose centres lie `separation` standard deviations apart.

    Exactly `round(n * prevalence)` rows are positive, in random order. With `separation=0`, `X` is pure noise.

    >>> X, y = clouds(100, prevalence=0.2)
    >>> X.shape, int(y.sum())
    ((100, 2), 20)
    """
    check_integer("n", n, 1)
    check_fraction("prevalence", prevalence)
    rng = np.random.default_rng(seed)
    y = (rng.permutation(n) < round(n * prevalence)).astype(int)
    return rng.normal(size=(n, features)) + (y[:, None] - 0.5) * separation / features**0.5, y


def scores(n: int, *, separation: float = 2.0, prevalence: float = 0.5, seed: int = 0) -> tuple[Array, Array]:
    """0/1 labels, and the scores of the best possible model for `clouds`: true probabilities of being positive."""
    X, actual = clouds(n, features=1, separation=separation, prevalence=prevalence, seed=seed)
    log_odds = separation * X[:, 0] + np.log(prevalence / (1 - prevalence))
    return actual, 1 / (1 + np.exp(-log_odds))
