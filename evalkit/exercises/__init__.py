"""Checking answers, the answer log, and progress. Nothing here draws, and nothing here knows the course."""
