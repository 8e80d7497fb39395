"""Short messages to the learner, and the statuses of an answer."""

from dataclasses import dataclass

from evalkit._display.rendering import render_template

CORRECT = "correct"
NOT_YET = "not yet"
NOT_TRIED = "not tried"
HEADINGS = {CORRECT: "Correct.", NOT_YET: "Not yet.", NOT_TRIED: "Not tried yet."}
COLOURS = {CORRECT: "#009e73", NOT_YET: "#cc79a7", NOT_TRIED: "#808080", "help": "#56b4e9"}


@dataclass(frozen=True, repr=False)
class Message:
    status: str  # a key of COLOURS
    heading: str
    text: str  # in which `code` is set as code
    code: str = ""

    def __repr__(self) -> str:
        return f"{self.heading} {self.text}\n{self.code}".strip()

    def _repr_html_(self) -> str:
        css_class = self.status.replace(" ", "-")
        return render_template("exercises", "message.html", message=self, kind=css_class, colour=COLOURS[self.status])


def create_feedback(status: str, text: str) -> Message:
    return Message(status, HEADINGS[status], text)
