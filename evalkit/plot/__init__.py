"""One function for each kind of plot. Each draws on `ax`, or on a new figure, and returns the axes.

Each also stores a description in the axes' label, which becomes the image's alt text.
"""

from .charts import bars, calibration_curve, folds, pr_curve, roc_curve
from .histogram import histograms
from .matrix import confusion_matrix
from .outcomes import fractions, threshold
from .style import COLOR, FAINT, GREEN, INK, MARKER, PAPER, PURPLE, SKY

__all__ = [
    "COLOR", "FAINT", "GREEN", "INK", "MARKER", "PAPER", "PURPLE", "SKY", "bars", "calibration_curve",
    "confusion_matrix", "folds", "fractions", "histograms", "pr_curve", "roc_curve", "threshold",
]  # fmt: skip
