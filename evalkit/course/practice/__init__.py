"""The `SKILLS` that `ek.practice` sets problems on, by the topic that a learner types."""

from . import lesson01, lesson02, lesson03, lesson04, lesson05, lesson06
from .problems import Problem, Skill

__all__ = ["SKILLS", "Problem", "Skill"]

SKILLS = {
    "cells": Skill(
        "01-confusion-matrix.ipynb#Four-layouts",
        ("outcome", "positive", "missed-patients", "top-left", "four-counts", "mend-tally", "final-outcome"),
        lesson01.cells,
    ),
    "switch-positive": Skill(
        "01-confusion-matrix.ipynb#Four-layouts",
        ("switch-positive", "f1-other-class"),
        lesson01.switch_positive,
    ),
    "accuracy": Skill(
        "02-accuracy-pitfalls.ipynb#One-number",
        ("accuracy-from-counts", "accuracy-in-new-inbox"),
        lesson02.accuracy,
    ),
    "baseline": Skill(
        "02-accuracy-pitfalls.ipynb#The-score-for-doing-nothing",
        ("majority-baseline", "high-accuracy", "final-baseline"),
        lesson02.baseline,
    ),
    "balanced-accuracy": Skill(
        "02-accuracy-pitfalls.ipynb#Give-each-class-an-equal-say",
        ("mean-share-right", "even-training"),
        lesson02.balanced_accuracy,
    ),
    "screening": Skill(
        "02-accuracy-pitfalls.ipynb#A-thousand-people",
        (
            "quiet-inbox-precision",
            "advertised-precision",
            "auc-and-precision",
            "share-of-alarms-ill",
            "precision-in-use",
        ),
        lesson02.screening,
    ),
    "precision": Skill(
        "03-precision-recall-f1.ipynb#Two-questions",
        ("precision", "nothing-flagged", "tagger-scores", "final-precision"),
        lesson03.precision,
    ),
    "recall": Skill(
        "03-precision-recall-f1.ipynb#Two-questions",
        ("share-of-b", "tagger-scores", "mend-recall-at"),
        lesson03.recall,
    ),
    "f1": Skill(
        "03-precision-recall-f1.ipynb#One-number-from-two",
        ("recall-needed", "f1-other-class", "f1-of-flagging-all"),
        lesson03.f1,
    ),
    "k-fold": Skill(
        "04-cross-validation.ipynb#Every-row-gets-a-turn",
        ("why-ten-splits", "rows-per-model", "mend-cross-validation"),
        lesson04.k_fold,
    ),
    "pooling": Skill(
        "04-cross-validation.ipynb#One-run,-three-F1-scores",
        ("mean-or-pooled", "pooled-precision"),
        lesson04.pooling,
    ),
    "threshold": Skill(
        "05-thresholds-and-costs.ipynb#The-cost-of-every-threshold",
        ("mend-cost-per-mail", "cost-of-eight-mails", "cheapest-candidate", "final-cost"),
        lesson05.cheapest_threshold,
    ),
    "auc": Skill(
        "06-roc-and-pr-curves.ipynb#The-area-counts-pairs",
        ("auc-below-half", "auc-by-pairs"),
        lesson06.auc,
    ),
}
