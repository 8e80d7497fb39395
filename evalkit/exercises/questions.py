"""Multiple-choice questions, with feedback on every option."""

from collections.abc import Sequence
from dataclasses import dataclass

from .messages import CORRECT, NOT_YET, Message
from .naming import create_default_name


@dataclass(frozen=True)
class Option:
    """One answer to a `Question`.

    Args:
        text: The answer.
        reply: The feedback that a learner gets for submitting it.
        right: Whether it is the correct option.
    """

    text: str
    reply: str
    right: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.text, str) and isinstance(self.reply, str) and self.text.strip()):
            raise ValueError(
                'An option needs its text and a reply, as in ek.Option("Recall.", "Yes: ...", right=True).'
            )

    @property
    def feedback(self) -> Message:
        return Message(CORRECT, "Right.", self.reply) if self.right else Message(NOT_YET, "Not quite.", self.reply)


@dataclass(frozen=True)
class Question:
    """A multiple-choice question for `ek.quiz`.

    Args:
        text: The question.
        options: Two or more of `Option`, of which exactly one is right.
        see: A link to the section that teaches it.
        name: The name in the answer log. The default is derived from `text` and `options`.

    >>> Question("Is 0/0 zero?", [Option("Yes.", "Any number would fit."), Option("No.", "It is undefined.")])
    Traceback (most recent call last):
    ValueError: The question 'Is 0/0 zero?' has 0 right options. Give exactly one of them right=True.
    """

    text: str
    options: Sequence[Option]
    see: str = ""
    name: str = ""

    @property
    def log_name(self) -> str:
        title = self.text.partition("\n")[0]
        return self.name or create_default_name(title, self.text, [option.text for option in self.options])

    def __post_init__(self) -> None:
        question = f"The question {self.text!r}"
        if len(self.options) < 2 or not all(isinstance(option, Option) for option in self.options):
            raise ValueError(f"{question} needs a list of two or more options, each made with ek.Option.")
        if (right_count := sum(bool(option.right) for option in self.options)) != 1:
            raise ValueError(f"{question} has {right_count} right options. Give exactly one of them right=True.")
        if len({option.text for option in self.options}) < len(self.options):
            raise ValueError(f"{question} has two options with the same text. Change one.")
