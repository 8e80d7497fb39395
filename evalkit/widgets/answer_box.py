"""An exercise as a numeric input with precomputed feedback, which needs no kernel."""

from evalkit._display.rendering import render_template
from evalkit.exercises.exercise import Exercise
from evalkit.exercises.feedback_table import build_feedback_table
from evalkit.exercises.messages import Message


def render_answer_box(exercise: Exercise, solution: Message) -> str:
    table = [[spans, feedback.status, feedback._repr_html_()] for spans, feedback in build_feedback_table(exercise)]
    return render_template("widgets", "answer.html", table=table, hint=exercise.get_hint(), solution=solution)
