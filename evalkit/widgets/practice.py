"""The widget that shows one practice problem at a time. `evalkit.course.practice` generates the problems."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from evalkit._display.rendering import render_template
from evalkit._display.tables import Table
from evalkit.exercises.answer_log import Answer, AnswerLog
from evalkit.exercises.messages import NOT_YET, Message

from .answer_box import render_answer_box
from .quiz import AnswerWidget

RECENT_ANSWER_COUNT = 3
WEIGHT_PER_MISS = 3  # added to a skill's sampling weight of 1 for each wrong answer among its recent ones


class Practice(AnswerWidget):
    """`problem` is the current problem, `topic` the name of its skill, and `exercise` checks its answer."""

    _first_status: str

    def __init__(self, skills: Mapping[str, Any], log: AnswerLog, seed: int | None) -> None:
        self.skills = skills
        self.answer_log = log
        self._is_adaptive = seed is None
        self._rng = np.random.default_rng(seed)
        self._sample_problem()
        super().__init__()

    def show_next_problem(self) -> None:
        self._sample_problem()
        self.view_state = {"question": self.render_html()}

    def handle_request(self, request: dict[str, Any]) -> None:
        if "another" in request:
            self.show_next_problem()
        elif self.warning or not self._first_status:  # only the first try is logged; a failed write is retried
            self._first_status = self._first_status or request["status"]
            self.warning = self.answer_log.append(Answer("practice", self.topic, self._first_status))

    def render_html(self, static: bool = False) -> str:
        box = "" if static else render_answer_box(self.exercise, Message("help", "Solution.", self.problem.working))
        return render_template(
            "widgets", "problem.html", problem=self.problem, box=box, see=self.skills[self.topic].see
        )

    def _sample_problem(self) -> None:
        answers = self.answer_log.read_answers() if self._is_adaptive else []
        weights = np.array([self._compute_weight(topic, answers) for topic in self.skills])
        self.topic = str(self._rng.choice(list(self.skills), p=weights / weights.sum()))
        self.problem = self.skills[self.topic].problem(self._rng)
        self.exercise = self.problem.exercise
        self._first_status = ""
        self.warning = ""

    def _compute_weight(self, topic: str, answers: list[Answer]) -> int:
        related = self.skills[topic].related
        statuses = [
            answer.status for answer in answers if answer.name in ([topic] if answer.kind == "practice" else related)
        ]
        return 1 + WEIGHT_PER_MISS * statuses[-RECENT_ANSWER_COUNT:].count(NOT_YET)

    def __repr__(self) -> str:
        story, table = self.problem.story, self.problem.table
        return f"{Table(story, table[0], table[1:]) if table else story}\n{self.problem.question}"
