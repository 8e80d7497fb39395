"""Inside a kernel that builds a page: show each widget as HTML that works with no kernel."""

import gc
import re
from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.figure import Figure

from evalkit._display.rendering import render_template
from evalkit.exercises.exercise import CheckResult
from evalkit.exercises.progress import QuizTotal
from evalkit.player.explorable import Explorable
from evalkit.player.prerender import render_slide_svg
from evalkit.widgets.answer_box import render_answer_box
from evalkit.widgets.practice import RECENT_ANSWER_COUNT, WEIGHT_PER_MISS, Practice
from evalkit.widgets.quiz import Quiz

PROBLEMS_PER_SKILL = 25
PROBLEMS_PER_SKILL_WHEN_MIXED = 8
# Earlier sites stored a teacher's exercise under the first argument of its cell's first call, which is group 1.
LEGACY_CALL_PATTERN = re.compile(r"""(?m)^[^#\n]*?\bek\.(?:check|quiz)\(\s*(?:["'][^"'\n]+["']|([^,()\s]+))""")


def install(shell: Any, lesson: str, prose_near: Mapping[str, str], projector: bool) -> None:
    """Register the HTML formatters. `prose_near` maps a cell's source to the text before and after it."""
    gc.set_threshold(100_000)  # frames accumulate, and each collection would traverse them all
    sources = [""]
    shell.events.register("pre_run_cell", lambda info: sources.append(info.raw_cell))

    def register_formatter(kind: type, render: Callable[[Any], str]) -> None:
        shell.display_formatter.mimebundle_formatter.for_type(kind, lambda value: {"text/html": render(value)})

    def render_task(kind: str, name: str, legacy_name: str | None, body: str, **fields: str) -> str:
        item = {"kind": kind, "name": name, **fields}
        # Earlier sites showed only what a cell passed to `display`, and its value, for which ipykernel sets `msg`.
        if legacy_name and (getattr(shell.displayhook, "msg", None) or "display(" in sources[-1]):
            item["legacyKey"] = f"{lesson} {kind} {legacy_name}"
        return render_template("export", "task.html", key=f"{lesson} {kind} {name}", item=item, body=body)

    def render_quiz(quiz: Quiz) -> str:
        question = quiz.question
        title = question.text.partition("\n")[0]
        legacy_name = title if quiz.name == question.log_name else None
        return render_task("question", quiz.name, legacy_name, quiz.render_html(), text=question.text, see=question.see)

    def render_exercise(result: CheckResult) -> str:
        if result.exercise is None:
            return result._repr_html_()
        solution = result.exercise.get_solution()
        if projector:
            return render_template("export", "solution.html", solution=solution)
        legacy_name = None
        if result.name == result.exercise.log_name:
            call = LEGACY_CALL_PATTERN.search(sources[-1])
            legacy_name = call[1] if call else sources[-1]
        return render_task("exercise", result.name, legacy_name, render_answer_box(result.exercise, solution))

    register_formatter(Explorable, lambda value: value.render_html(prose_near.get(sources[-1], ""), projector))
    register_formatter(Quiz, render_quiz)
    register_formatter(CheckResult, render_exercise)
    register_formatter(Practice, Practice.render_html if projector else _render_problem_pool)
    register_formatter(QuizTotal, lambda total: total.render_html(every_link=True))
    if projector:
        shell.display_formatter.formatters["text/html"].for_type(Figure, render_slide_svg)
        register_formatter(Figure, render_slide_svg)


def _render_problem_pool(practice: Practice) -> str:
    skills = practice.skills
    problems = []
    for topic, skill in skills.items():
        practice.skills = {topic: skill}
        for _ in range(PROBLEMS_PER_SKILL if len(skills) == 1 else PROBLEMS_PER_SKILL_WHEN_MIXED):
            practice.show_next_problem()
            problems.append((topic, skill.related, practice.view_state["question"]))
    practice.skills = skills
    return render_template(
        "export", "practice.html", problems=problems, recent_count=RECENT_ANSWER_COUNT, weight_per_miss=WEIGHT_PER_MISS
    )
