"""Data and geometry that the plot tests share."""

import numpy as np

import evalkit as ek

ACTUAL, SCORES = ek.simulate.scores(200, prevalence=0.3)


def compute_polygon_area(vertices):
    x, y = np.transpose(vertices)
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
