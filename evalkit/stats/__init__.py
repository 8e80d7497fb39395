"""Confidence intervals and paired comparisons. `docs/statistics.md` has the methods and their measured coverage."""
