"""Judge a classifier: the small library behind the lessons.

>>> import evalkit as ek
>>> ek.recall(["spam", "spam", "ham"], ["spam", "ham", "ham"], positive="spam")
0.5
"""

from ._validation.errors import OptionError
from ._validation.undefined import UndefinedWarning
from .metrics.calibration import brier, calibration_curve, log_loss
from .metrics.classification import (
    accuracy,
    balanced_accuracy,
    f1,
    fbeta,
    kappa,
    mcc,
    per_class,
    precision,
    recall,
    specificity,
)
from .metrics.confusion import ConfusionMatrix, confusion_matrix
from .metrics.cost import compute_mean_cost
from .metrics.counts import Counts
from .metrics.curves import Sweep, average_precision, roc_auc, sweep
from .model_selection.cross_validation import CrossValidation, cross_validate
from .model_selection.splits import holdout, kfold, time_splits
from .stats.comparison import compare
from .stats.estimates import bootstrap_interval
from .stats.intervals import wilson_interval
from .stats.mcnemar import mcnemar

# The rest loads on first use, so that `import evalkit` loads NumPy only.
lazy from . import datasets, models, plot, simulate
lazy from .exercises.exercise import Exercise
lazy from .exercises.questions import Option, Question
lazy from .io.predictions import read_predictions
lazy from .player.explorable import Explorable, live
lazy from .reports.entry import report
lazy from .widgets.api import check, hint, practice, progress, quiz, solution

__all__ = [
    "ConfusionMatrix", "Counts", "CrossValidation", "Exercise", "Explorable", "Option", "OptionError", "Question",
    "Sweep", "UndefinedWarning",
    "accuracy", "average_precision", "balanced_accuracy", "bootstrap_interval", "brier",
    "calibration_curve", "check", "compare", "compute_mean_cost", "confusion_matrix", "cross_validate", "datasets",
    "f1", "fbeta", "hint", "holdout", "kappa", "kfold", "live", "log_loss", "mcc", "mcnemar", "models", "per_class",
    "plot", "practice", "precision", "progress", "quiz", "read_predictions", "recall", "report", "roc_auc", "simulate",
    "solution", "specificity", "sweep", "time_splits", "wilson_interval",
]  # fmt: skip
