"""Start here: the explorables."""

from typing import Any

from evalkit import Explorable, live, plot, simulate, sweep

from .threshold import MAIL


def first_filter() -> Explorable:
    """Sixty made-up mails, and a line that decides which are blocked."""
    actual, scores = simulate.scores(60, separation=1.6, prevalence=0.4, seed=3)
    s = sweep(["spam" if label else "not spam" for label in actual], scores, positive="spam")

    def draw(ax: Any, threshold: float = 0.5) -> str:
        c = s.at(threshold)
        plot.threshold(s, threshold, ax, words=MAIL)
        return (
            f"Spam that gets through (triangles): {c.fn} of {c.tp + c.fn}. "
            f"Wanted mail that is blocked (crosses): {c.fp} of {c.fp + c.tn}."
        )

    return live(draw, figsize=(6.2, 2.6), threshold=(0.0, 1.0, 0.01))
