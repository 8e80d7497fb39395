"""Accuracy and its pitfalls: the explorables."""

from typing import Any

import numpy as np
from matplotlib.patches import Polygon

from evalkit import Counts, Explorable, live, plot

FILTERS = {"cautious": (0.6, 0.9), "eager": (0.9, 0.6)}  # recall, specificity
PEOPLE, PEOPLE_PER_COLUMN, SCREENING_RECALL = 1000, 20, 0.9
STAGES = ["who is ill", "test results", "only the alarms"]
IN_SCREENING = {"TP": "ill, found", "FN": "ill, missed", "FP": "well, false alarm", "TN": "well, cleared"}
IN_THE_INBOX = {"TP": "caught", "FN": "missed", "FP": "false alarms", "TN": "delivered"}


def shares(prevalence: Any, recall: float, specificity: float) -> Counts:
    """The four outcomes as shares of all the cases."""
    rest = 1 - prevalence
    return Counts(
        tp=prevalence * recall, fn=prevalence * (1 - recall), tn=rest * specificity, fp=rest * (1 - specificity)
    )


def majority_share(prevalence: Any) -> Any:
    return np.maximum(prevalence, 1 - prevalence)


def changing_inbox() -> Explorable:
    """One filter in inboxes with more and more spam, beside the majority baseline."""

    def background(axes: Any) -> None:
        inbox, chart = axes
        inbox.set(xlim=(0, 1), ylim=(-0.13, 1.13), frame_on=False, xticks=[], xlabel="the inbox, drawn to scale")
        inbox.set_yticks([1.07, -0.07], ["not spam:", "spam:"])
        inbox.tick_params(length=0)
        _baseline_chart(chart)

    def draw(axes: Any, prevalence: float = 0.5, spam_filter: str = "cautious", whole_range: bool = False) -> str:
        inbox, chart = axes
        recall, specificity = FILTERS[spam_filter]
        _inbox(inbox, prevalence, recall, specificity)
        # The line trails behind the slider, so that the first frame does not show where it leads.
        trail = np.array([0, 1] if whole_range else [0.5, prevalence])
        score, baseline = shares(prevalence, recall, specificity).accuracy, majority_share(prevalence)
        chart.plot(trail, shares(trail, recall, specificity).accuracy, color=plot.GREEN, linewidth=2)
        chart.plot([0.5, prevalence], [0.985, score], ":", color=plot.FAINT, linewidth=1)
        chart.plot(prevalence, baseline, "D", color=plot.PURPLE, markersize=7)
        chart.plot(prevalence, score, "o", color=plot.GREEN, markersize=8)
        chart.text(0.5, 1, f"{spam_filter} filter {score:.1%}", ha="center", weight="bold")
        return (
            f"The {spam_filter} filter has recall {recall:.0%} and specificity {specificity:.0%}. "
            f"When {prevalence:.0%} of the mail is spam, its accuracy is {score:.1%} "
            f"and the majority baseline is {baseline:.1%}."
        )

    return live(
        draw,
        background=background,
        panels=[1.1, 1],
        figsize=(7.3, 3.2),
        prevalence=(0.01, 0.99, 0.01),
        spam_filter=list(FILTERS),
        whole_range=False,
    )


def both_filters() -> Explorable:
    """The accuracy of each filter at every prevalence."""

    def draw(ax: Any) -> str:
        ends, told = np.array([0, 1]), []
        for (name, rates), style, side in zip(FILTERS.items(), ("-", "-."), ("left", "right"), strict=True):
            first, last = shares(ends, *rates).accuracy
            ax.plot(ends, [first, last], style, color=plot.GREEN, linewidth=2)
            ax.text(0.27 if side == "left" else 0.73, 0.84, name, ha=side, weight="bold")
            told.append(f"the {name} filter's accuracy goes from {first:.0%} to {last:.0%}")
        return f"From no spam to all spam, {' and '.join(told)}. In the shaded region a filter loses to the baseline."

    return live(draw, background=_baseline_chart, figsize=(5.2, 3.2))


def _baseline_chart(ax: Any) -> None:
    prevalence = np.array([0, 0.5, 1])
    ax.fill_between(prevalence, 0.35, majority_share(prevalence), color=(plot.PURPLE, 0.17), linewidth=0)
    ax.plot(prevalence, majority_share(prevalence), "--", color=plot.PURPLE, linewidth=2)
    ax.text(0.5, 0.41, "below the majority baseline", ha="center", va="center")
    ax.set(xlim=(-0.02, 1.02), ylim=(0.35, 1.06), xlabel="prevalence of spam", ylabel="accuracy")
    ax.set_yticks([0.5, 0.75, 1], ["50%", "75%", "100%"])


def _inbox(ax: Any, prevalence: float, recall: float, specificity: float) -> None:
    """The confusion matrix, with each cell as large as its share of the mail."""
    for left, right, cut, edge in (("TN", "FP", specificity, 1), ("FN", "TP", 1 - recall, 0)):
        for name, x, side in ((left, 0, "left"), (right, 1, "right")):
            corners = np.array([(x, edge), (cut, edge), (cut, prevalence), (x, prevalence)])
            ax.add_artist(Polygon(corners, facecolor=plot.COLOR[name], edgecolor=plot.PAPER, linewidth=0.6))
            ax.text(x, 1.07 if edge else -0.07, f"{name} {IN_THE_INBOX[name]}", ha=side, va="center", weight="bold")


def screened(prevalence: float, false_alarm_rate: float) -> Counts:
    """What to expect of the test, to the nearest whole person."""
    ill = round(PEOPLE * prevalence)
    found, false_alarms = round(ill * SCREENING_RECALL), round((PEOPLE - ill) * false_alarm_rate)
    return Counts(tp=found, fn=ill - found, fp=false_alarms, tn=PEOPLE - ill - false_alarms)


def thousand_people() -> Explorable:
    """A mark for each person who is screened."""
    return live(
        _crowd,
        background=_room_for_the_crowd,
        figsize=(6, 3.1),
        show=STAGES,
        prevalence=(0.01, 0.5, 0.01),
        false_alarm_rate=[("9%", 0.09), ("5%", 0.05), ("1%", 0.01)],
    )


def screened_people() -> Explorable:
    """The thousand people with their results."""

    def draw(ax: Any) -> str:
        c = screened(0.01, 0.09)
        return f"{_crowd(ax, 'test results')} Yet only {c.tp} of its {c.tp + c.fp} alarms are true."

    return live(draw, background=_room_for_the_crowd, figsize=(6, 3.1))


def _room_for_the_crowd(ax: Any) -> None:
    ax.set(xlim=(-1, PEOPLE / PEOPLE_PER_COLUMN), ylim=(PEOPLE_PER_COLUMN, -4.6), frame_on=False, xticks=[], yticks=[])


def _crowd(ax: Any, show: str = STAGES[0], prevalence: float = 0.01, false_alarm_rate: float = 0.09) -> str:
    c = screened(prevalence, false_alarm_rate)
    ill, alarms = c.tp + c.fn, c.tp + c.fp
    starts = {"FN": 0, "TP": c.fn, "FP": ill, "TN": ill + c.fp}  # in this order the alarms stand together

    def group(start: int, size: int, marker: str, colour: str, name: str, key: tuple[float, float]) -> None:
        columns, rows = np.divmod(np.arange(start, start + size), PEOPLE_PER_COLUMN)
        points = {plot.FAINT: 4, plot.COLOR["TN"]: 4, plot.PURPLE: 5.5}.get(colour, 7)
        ax.plot(np.append(columns, key[0]), np.append(rows, key[1]), marker, color=colour, markersize=points, mew=0)
        ax.text(key[0] + 1, key[1], f"{name}: {size}", va="center")

    if show == "who is ill":
        group(0, ill, "D", plot.PURPLE, "ill", (0, -2))
        group(ill, PEOPLE - ill, "s", plot.FAINT, "well", (25, -2))
        return (
            f"Of {PEOPLE:,} people, {ill} are ill and {PEOPLE - ill} are well. They are about to take a test "
            f"with recall {SCREENING_RECALL:.0%} and a false alarm rate of {false_alarm_rate:.0%}."
        )
    for name, key in {"TP": (25, -2), "FP": (25, -3.7), "FN": (0, -2), "TN": (0, -3.7)}.items():
        if show == "test results" or name in ("TP", "FP"):
            size = getattr(c, name.lower())
            group(starts[name], size, plot.MARKER[name], plot.COLOR[name], f"{IN_SCREENING[name]} ({name})", key)
    if show == "test results":
        return f"TP {c.tp}, FP {c.fp}, FN {c.fn}, TN {c.tn}. The test is right about {c.accuracy:.1%} of the people."
    return f"{alarms} people test positive, and {c.tp} of them are ill: {c.precision:.0%}."
