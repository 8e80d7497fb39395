"""The multiple-choice widget. It shows no feedback until an option is submitted."""

from typing import Any

from evalkit._display.rendering import render_template
from evalkit.exercises.answer_log import Answer, AnswerLog
from evalkit.exercises.questions import Question
from evalkit.player import lifecycle, reopening
from evalkit.player.widget import Player


class AnswerWidget(lifecycle.CellScopedWidget, Player):
    """A widget that displays `render_html()`, and passes each submission to `handle_request`."""

    warning = ""  # why the latest answer is not in the answer log

    def __init__(self) -> None:
        super().__init__(view_state={"question": self.render_html()})
        self.attach()

    def render_html(self, static: bool = False) -> str:
        """Return the widget's HTML. If `static` is true, return the read-only version that a saved notebook holds."""
        raise NotImplementedError

    def handle_request(self, request: dict[str, Any]) -> None:
        raise NotImplementedError

    def attach(self) -> None:
        super().attach()
        self.set_request_handler(self._respond_to_request)

    def _respond_to_request(self, request: dict[str, Any]) -> dict[str, Any]:
        self.handle_request(request)
        reopening.save_still(self.model_id, self._build_static_bundle())
        return {"warning": self.warning}

    def _build_static_bundle(self) -> dict[str, str]:
        return {"text/html": self.render_html(static=True), "text/plain": repr(self)}

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        self.register_display()
        bundle, _ = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return bundle | self._build_static_bundle()


class Quiz(AnswerWidget):
    """`chosen` is the index of the option that was submitted last, in this kernel or an earlier one."""

    def __init__(self, question: Question, name: str, log: AnswerLog, location: str = "") -> None:
        self.question = question
        self.name = name
        self.answer_log = log
        self.location = location
        last_answer = log.find_last_answer("question", name, location)
        texts = [option.text for option in question.options]
        self.chosen = texts.index(last_answer.option) if last_answer and last_answer.option in texts else None
        super().__init__()

    def choose(self, index: int) -> None:
        """Submit the option at `index`."""
        option = self.question.options[index]
        self.chosen = index
        answer = Answer("question", self.name, option.feedback.status, option.text, self.location)
        self.warning = self.answer_log.append(answer)
        self.view_state = {"question": self.render_html()}

    def handle_request(self, request: dict[str, Any]) -> None:
        self.choose(request["chosen"])

    def render_html(self, static: bool = False) -> str:
        return render_template("widgets", "question.html", quiz=self, static=static)

    def __repr__(self) -> str:
        return "\n".join([self.question.text, *(f"- {option.text}" for option in self.question.options)])
