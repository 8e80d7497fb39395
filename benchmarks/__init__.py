"""Time the public calls beside their peers, in one run."""
