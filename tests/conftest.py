import os

import matplotlib

from evalkit.player import renderer

matplotlib.use("agg")
os.environ["EVALKIT_NO_RECORD"] = "1"  # answers given in the checkout must not change what its notebooks show
renderer.SLOW_DRAW_SECONDS = 60  # so that no test depends on how busy the machine is
