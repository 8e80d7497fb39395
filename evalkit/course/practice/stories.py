"""The stories that problems are set in, and confusion matrices to suit them."""

from dataclasses import dataclass

import numpy as np

from evalkit import Counts

from .problems import pick


@dataclass(frozen=True)
class Story:
    opening: str
    judge: str
    cases: str
    positive: str
    negative: str
    prevalence: tuple[float, float] = (0.1, 0.4)
    miss_is_worse: bool = True

    @property
    def positives(self) -> str:
        return f"{self.positive} {self.cases}"

    @property
    def negatives(self) -> str:
        return f"{self.negative} {self.cases}"

    @property
    def setting(self) -> str:
        return f'{self.opening} The positive class is "{self.positive}".'


STORIES = (
    Story("A filter sorts mail into spam and wanted mail.", "filter", "mails", "spam", "wanted", (0.1, 0.7), False),
    Story("A clinic's model reads blood tests to tell which patients are ill.", "model", "patients", "ill", "well"),
    Story("A camera in a factory looks for cracked tiles.", "camera", "tiles", "cracked", "sound"),
    Story("An insurer's model looks for fraudulent claims.", "model", "claims", "fraudulent", "honest", (0.1, 0.2)),
    Story("A scanner in a packing shed looks for bruised apples.", "scanner", "apples", "bruised", "undamaged"),
    Story("A shop's model looks for fake reviews.", "model", "reviews", "fake", "genuine", miss_is_worse=False),
    Story("An airline's model predicts which flights will be late.", "model", "flights", "late", "punctual"),
    Story("A farmer's app looks at photos of leaves for signs of disease.", "app", "leaves", "diseased", "healthy"),
    Story("A picking robot judges which tomatoes are ripe.", "robot", "tomatoes", "ripe", "unripe", (0.5, 0.8), False),
)


def some_counts(rng: np.random.Generator, story: Story) -> Counts:
    """A classifier that beats guessing. Each count is at least 2, so every noun can be plural."""
    while True:
        total = 10 * int(rng.integers(4, 21))
        positives = round(total * rng.uniform(*story.prevalence))
        tp = round(positives * rng.uniform(0.45, 0.95))
        tn = round((total - positives) * rng.uniform(0.7, 0.97))
        fn, fp = positives - tp, total - positives - tn
        if min(tp, fp, fn, tn) >= 2:
            return Counts(tp=tp, fp=fp, fn=fn, tn=tn)


def switched(c: Counts) -> Counts:
    """The same predictions, with the other class called positive."""
    return Counts(tp=c.tn, fp=c.fn, fn=c.fp, tn=c.tp)


def some_matrix(rng: np.random.Generator) -> tuple[Story, Counts, list[list[str]]]:
    """A story, its counts, and their table in one of the four layouts."""
    story = pick(rng, STORIES)
    c = some_counts(rng, story)
    classes, cells = [story.positive, story.negative], np.array([[c.tp, c.fn], [c.fp, c.tn]])
    down, across = "actually", "predicted"
    if rng.random() < 0.5:
        classes, cells = classes[::-1], np.flip(cells)
    if rng.random() < 0.5:
        down, across, cells = across, down, cells.T
    rows = [[f"{down} {label}", *map(str, row)] for label, row in zip(classes, cells, strict=True)]
    return story, c, [["", *(f"{across} {label}" for label in classes)], *rows]
