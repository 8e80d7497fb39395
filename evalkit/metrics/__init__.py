"""Counts, the confusion matrix, averages, curves and calibration.

Read `counts`, `confusion` and `classification` first: they hold what lessons 1 to 3 teach.
"""
