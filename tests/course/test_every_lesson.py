"""What holds for every lesson. What one lesson claims is tested in its own file beside this one."""

import itertools
import re
import statistics
from importlib import import_module

import pytest

import evalkit as ek
from evalkit.widgets.api import iterate_course_items

from .running import FOLDER, NOTEBOOKS, PATHS, run_lesson

NUMBERS = list(PATHS)
FULL_LESSONS = [number for number in NUMBERS if "01" <= number <= "10"]
DECIMAL_OR_PERCENT = re.compile(r"(?<![\w.])(?:\d+(?:\.\d+)?%|\d+\.\d+(?!\.?\d))")
every_lesson = pytest.mark.parametrize("number", NUMBERS)


def prose(lesson):
    """Everything that was typed for the reader: the text cells, the questions, and the exercises' replies."""
    parts = [cell.source for cell in lesson.cells if cell.cell_type == "markdown"]
    for quiz in lesson.quizzes:
        parts += [quiz.question.text, *(f"{option.text} {option.reply}" for option in quiz.question.options)]
    for verdict in lesson.verdicts:
        parts += [verdict.exercise.hint, verdict.exercise.praise, *verdict.exercise.mistakes]
    return "\n".join(parts).replace(r"\%", "%")


def printed(lesson):
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    return "\n".join(output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs)


@every_lesson
def test_each_number_in_the_prose_is_printed_pinned_or_given(number):
    lesson, pins = run_lesson(number), import_module(f"tests.course.test_{number}")
    typed, worked = set(DECIMAL_OR_PERCENT.findall(prose(lesson))), pins.worked()
    for text, value in worked.items():
        places = len(text.rstrip("%").partition(".")[2])
        assert format(abs(value), f".{places}{'%' if text.endswith('%') else 'f'}") == text
    assert typed - set(DECIMAL_OR_PERCENT.findall(printed(lesson))) - set(worked) - pins.GIVEN == set()
    assert (set(worked) | pins.GIVEN) - typed == set(), "pinned, but no longer in the prose"


@every_lesson
def test_every_control_works_at_its_ends(number):
    for explorable in run_lesson(number).explorables:
        ends = {}
        for name, options in explorable.control_options.items():
            ends[name] = [options.values[0], options.values[-1]] if options.kind == "slider" else options.values
        for corner in itertools.product(*ends.values()):
            frame = explorable.set(**dict(zip(ends, corner, strict=True))).frame
            assert explorable.error is None, (corner, frame.caption)
            assert not re.search(r"\bnan\b", " ".join([frame.description, *frame.picture.layers]), re.IGNORECASE), (
                corner
            )
            assert re.search(r"\d", frame.caption), "the caption is the text alternative, so it states the numbers"
        explorable.reset()


@every_lesson
def test_every_control_changes_the_picture_on_a_reused_figure(number):
    for explorable in run_lesson(number).explorables:
        for name, options in explorable.control_options.items():
            renderer, start, values = explorable.reset().renderer, explorable.values, options.values
            cache = renderer.cache
            frames = {renderer.render_fast(start | {name: value}) for value in (values[0], *values[1::7], values[-1])}
            assert len(frames) > 1, name
            assert renderer.cache is cache, f"{name} needs a new figure, which is too slow for a drag"
            assert renderer.render_exact(start | {name: values[-1]}) in frames, (
                "the picture must not jump when input settles"
            )
        explorable.reset()


@every_lesson
def test_shape(number):
    lesson, path = run_lesson(number), PATHS[number]
    code = [cell for cell in lesson.cells if cell.cell_type == "code"]
    lengths = [sum(1 for line in cell.source.splitlines() if line.strip()) for cell in code]
    assert statistics.median(lengths) <= 4
    assert sum(length > 15 for length in lengths) <= 1
    assert path.stat().st_size < 600_000
    assert "jupyter.widget" not in path.read_text(encoding="utf-8")
    assert all(verdict.status == "not tried" for verdict in lesson.verdicts)
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"
        if "image/png" in output.get("data", {}):
            assert re.search(r'alt="[^"]*\d', output.data.get("text/html", "")), "a picture must state its numbers"
    for link in re.findall(r"\]\((?!http)([^)#]+)", prose(lesson)):
        assert (FOLDER / link).exists(), link


@pytest.mark.parametrize("number", FULL_LESSONS)
def test_a_lesson_has_practice_and_folds_its_explanations(number):
    lesson = run_lesson(number)
    assert len(lesson.verdicts) >= 4
    assert len(lesson.quizzes) >= 3
    assert prose(lesson).count("<details>") >= sum(bool(explorable.controls) for explorable in lesson.explorables) > 0


@pytest.mark.parametrize("name", [name for name, _ in iterate_course_items(ek.Exercise)])
def test_the_solution_passes_and_each_mistake_draws_its_own_reply(name):
    exercise = dict(iterate_course_items(ek.Exercise))[name]

    def attempt(function):
        return ek.check(name, function if exercise.expects_function or not callable(function) else function())

    assert attempt(exercise.solution).status == "correct"
    assert exercise.mistakes and exercise.hint
    for reply, mistake in exercise.mistakes.items():
        assert attempt(mistake).status == "not yet", reply
        assert attempt(mistake).text.startswith(reply)

    # The code that is shown must work when pasted into the lesson that sets the exercise.
    (lesson,) = (
        run_lesson(key) for key, path in PATHS.items() if f'check(\\"{name}\\"' in path.read_text(encoding="utf-8")
    )
    pasted = dict(lesson.names)
    exec(ek.solution(name).code, pasted)
    assert attempt(pasted[exercise.solution.__name__]).status == "correct"


@pytest.mark.parametrize("name", [name for name, _ in iterate_course_items(ek.Question)])
def test_a_question_has_one_right_answer_and_a_reply_to_each_option(name):
    quiz = ek.quiz(name)
    options = quiz.question.options
    assert [option.right for option in options].count(True) == 1
    assert len({option.reply for option in options if option.reply}) == len(options) >= 3
    assert "Right." not in quiz.render_html(static=True)
    for index, option in enumerate(options):
        quiz.choose(index)
        assert ("Right." in quiz.render_html(static=True)) == option.right
    assert any(f'quiz(\\"{name}\\")' in path.read_text(encoding="utf-8") for path in NOTEBOOKS)


@pytest.mark.parametrize("kind", [ek.Exercise, ek.Question])
def test_names_are_unique(kind):
    names = [name for name, _ in iterate_course_items(kind)]
    assert len(names) == len(set(names))
