"""Hold-out, k-fold and time-ordered splits, and cross-validation."""
