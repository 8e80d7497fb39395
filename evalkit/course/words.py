"""Numbers as a caption gives them."""

import math


def three_places(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:.3f}"
