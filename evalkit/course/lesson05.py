"""Thresholds and costs: the explorables."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.patches import Polygon

from evalkit import Explorable, Sweep, live, plot
from evalkit.course.threshold import MAIL, in_words

STEPS = 100
COST_CEILING = 1000  # low thresholds cost several times this, and would flatten the valley


def cost_explorer(s: Sweep, *, fp: int, fn: int, finished: bool = False) -> Explorable:
    """One threshold, its counts and its cost. The curve stops at the threshold, so the valley has to be found.

    `finished` is a still of the cheapest threshold, with the whole curve.
    """
    thresholds = np.arange(STEPS + 1) / STEPS
    counts = s.at(thresholds)
    miss_costs, totals = counts.cost(fp=0, fn=fn), counts.cost(fp=fp, fn=fn)

    def background(axes: Any) -> None:
        curve = axes[1]
        curve.set(xlim=(-0.04, 1.04), ylim=(0, COST_CEILING), xticks=[0, 0.5, 1], xlabel="threshold", ylabel="cost")

    def draw(axes: Any, threshold: float = 0.5) -> str:
        c, curve = s.at(threshold), axes[1]
        plot.threshold(s, threshold, axes[0], words=MAIL)
        reached = 1 if finished else threshold
        xs, middle, top = (values[thresholds <= reached] for values in (thresholds, miss_costs, totals))
        for name, lower, upper in (("FN", 0 * middle, middle), ("FP", middle, top)):
            outline = np.column_stack([np.append(xs, xs[::-1]), np.append(lower, upper[::-1])])
            curve.add_artist(Polygon(outline, facecolor=(plot.COLOR[name], 0.6), edgecolor=plot.INK, linewidth=0.6))
        if reached >= 0.35:  # each part is named once it has room
            curve.text(0.03, 0.25 * COST_CEILING, "false\nalarms")
        if reached >= 0.9:
            curve.text(reached - 0.01, 0.02 * COST_CEILING, "misses", ha="right")
        cost = c.cost(fp=fp, fn=fn)
        curve.text(1.04, 0.93 * COST_CEILING, f"cost {cost:,}", ha="right", size=12, weight="bold")
        marker = "o" if cost <= COST_CEILING else "^"
        curve.plot(
            threshold, min(cost, COST_CEILING), marker, color=plot.INK, markersize=8, clip_on=False, in_layout=False
        )
        return f"Threshold {threshold:.2f}: {in_words(c)} Cost: {fp} × {c.fp:,} + {fn} × {c.fn:,} = {cost:,}."

    show = partial(live, background=background, panels=[1.75, 1], figsize=(8.4, 3))
    if finished:
        return show(lambda axes: draw(axes, thresholds[totals.argmin()]))
    return show(draw, threshold=(0.0, 1.0, 1 / STEPS))


def cost_ratio(s: Sweep, *, finished: bool = False) -> Explorable:
    """Where the two choices for one mail cost the same, beside where the total for all the mails is lowest.

    `finished` is a still of the costs 9 and 1.
    """
    thresholds = np.arange(STEPS + 1) / STEPS
    counts, dearest = s.at(thresholds), 10

    def background(axes: Any) -> None:
        one, many = axes
        one.set(xlim=(-0.25, 1.3), ylim=(0, 1.2 * dearest), xticks=[0, 0.5, 1], yticks=range(0, dearest + 1, 2))
        one.set_title("One mail", y=1)
        one.set(xlabel="probability of spam", ylabel="expected cost")
        many.axvline(0.5, color=plot.FAINT, linestyle=":")
        many.set(xlim=(0, 1), ylim=(0.8, 4), yticks=[1, 2, 3, 4])
        many.set_title(f"{s.at(0.5).total:,} mails", y=1)
        many.set(xlabel="threshold", ylabel="total cost ÷ lowest cost")

    def draw(axes: Any, false_alarm_cost: int = 5, miss_cost: int = 5) -> str:
        one, many = axes
        crossing = false_alarm_cost / (false_alarm_cost + miss_cost)
        one.plot([0, 1], [false_alarm_cost, 0], color=plot.COLOR["FP"], linewidth=2)
        one.plot([0, 1], [0, miss_cost], "--", color=plot.COLOR["FN"], linewidth=2)
        one.text(-0.02, false_alarm_cost, "block\nit", ha="right", va="center")
        one.text(1.02, miss_cost, "deliver\nit", va="center")
        one.plot([crossing] * 2, [0, crossing * miss_cost], "o-", color=plot.INK, linewidth=1, markevery=[1])
        costs = counts.cost(fp=false_alarm_cost, fn=miss_cost)
        excess, cheapest = costs / costs.min(), thresholds[costs.argmin()]
        many.plot(thresholds, excess, color=plot.GREEN, linewidth=2)
        many.plot([cheapest] * 2, [0, 1], "o-", color=plot.INK, linewidth=1, markevery=[1])
        extra = excess[STEPS // 2] - 1
        verdict = f"{extra:.0%} more" if extra >= 0.01 else "about the same"
        return (
            f"A false alarm costs {false_alarm_cost} and a miss {miss_cost}. The lines cross at {crossing:.2f}. "
            f"The cheapest threshold is {cheapest:.2f}, and the usual 0.5 (dotted) costs {verdict}."
        )

    show = partial(live, background=background, panels=[1.3, 1], figsize=(7, 3.2))
    if finished:
        return show(lambda axes: draw(axes, 9, 1))
    return show(draw, false_alarm_cost=(1, dearest), miss_cost=(1, dearest))
