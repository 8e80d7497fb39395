"""Notebooks as pages that need no Python: a website, or slides."""
