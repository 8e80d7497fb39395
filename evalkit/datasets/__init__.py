"""The bundled data sets. Their credits are in `data/README.md`."""

from .loading import FOLDER, NAMES, Dataset, load

__all__ = ["FOLDER", "NAMES", "Dataset", "load"]
