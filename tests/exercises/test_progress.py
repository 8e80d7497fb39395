"""Which tasks a learner has done, and which comes next."""

import shutil
from collections import Counter

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

import evalkit as ek
from evalkit.exercises.answer_log import Answer, AnswerLog
from evalkit.exercises.migration import migrate_saved_results
from evalkit.exercises.progress import Progress
from evalkit.widgets import api
from tests.course.running import FOLDER, PATHS, run_lesson
from tests.exercises.helpers import answer_question, get_statuses


def finish_tasks(directory, lesson_key, selection=slice(None)):
    tasks = [task for task in Progress(directory).tasks if task.lesson == PATHS[lesson_key].stem]
    for task in tasks[selection]:
        AnswerLog(directory).append(Answer(task.kind, task.name, "correct"))
    return tasks


def test_every_exercise_and_question_is_found_without_running_anything():
    task_counts = Counter(task.lesson for task in Progress(FOLDER, read_logs=False).tasks)
    for key, path in PATHS.items():
        assert task_counts[path.stem] == len(run_lesson(key).verdicts) + len(run_lesson(key).quizzes)


def test_an_exercise_stays_solved_and_a_question_counts_its_first_try(learner_directory):
    for answer in (lambda x: x * x, lambda x: 2 * x, lambda x: 3, ...):
        ek.check("double", answer)
    ek.check("missed-patients", 4)
    ek.check("outcome")
    for name, right in [("positive", False), ("positive", True), ("top-left", True), ("top-left", False)]:
        answer_question(name, right)
    expected = {"double": "correct", "missed-patients": "not yet", "positive": "not yet", "top-left": "correct"}
    assert get_statuses(learner_directory) == expected


def test_a_finished_lesson_leads_to_the_next(learner_directory):
    assert Progress(learner_directory).next_task.name == "double"
    finish_tasks(learner_directory, "01")
    assert Progress(learner_directory).next_task.link == "02-accuracy-pitfalls.ipynb#One-number"


def test_the_next_task_is_in_the_first_lesson_that_was_left_early(learner_directory):
    tasks = finish_tasks(learner_directory, "01", slice(2))
    finish_tasks(learner_directory, "02", slice(-2, None))
    assert Progress(learner_directory).next_task == tasks[2]


def test_a_task_that_an_update_adds_does_not_point_backwards(learner_directory):
    finish_tasks(learner_directory, "01", slice(1, None))
    tasks = finish_tasks(learner_directory, "02", slice(2))
    assert Progress(learner_directory).next_task == tasks[2]


def test_a_moved_exercise_counts_once_in_its_new_lesson(learner_directory):
    expected = [task[:4] for task in Progress(learner_directory).tasks]
    path = learner_directory / PATHS["02"].name
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(1, new_code_cell('ek.check("share-of-alarms-ill", 1)'))
    nbformat.write(notebook, path)
    assert [task[:4] for task in Progress(learner_directory).tasks] == expected


def test_exercises_from_one_module_count_separately_and_a_copied_lesson_once(learner_directory):
    cells = [new_code_cell("ek.check(ours.first, 1)"), new_code_cell("ek.check(ours.second, 1)")]
    nbformat.write(new_notebook(cells=cells), learner_directory / "ours.ipynb")
    before = Progress(learner_directory)
    assert before.format_score("exercise", "ours") == "0 of 2"
    shutil.copy(PATHS["01"], learner_directory / "01-confusion-matrix-Copy1.ipynb")
    assert Progress(learner_directory).tasks == before.tasks


def test_verdicts_saved_by_a_release_migrate_once_and_survive_clear_outputs(tmp_path):
    for name, verdict in (("a", "Correct. Well done."), ("b", "Not yet. You gave 3.")):
        outputs = [new_output("display_data", {"text/plain": verdict})]
        cells = [new_code_cell("ek.check(mine, 3)", outputs=outputs), new_code_cell('# ek.check("gone", 1)')]
        nbformat.write(new_notebook(cells=cells), tmp_path / f"{name}.ipynb")
    expected = [("a", "correct"), ("b", "not yet")]
    assert [(task.lesson, task.status) for task in Progress(tmp_path).tasks] == expected

    log = AnswerLog(tmp_path)
    for path in tmp_path.glob("*.ipynb"):
        notebook = nbformat.read(path, 4)
        for answer in migrate_saved_results(path, notebook, log.read_answers()):
            log.append(answer)
        assert not list(migrate_saved_results(path, notebook, log.read_answers()))
        notebook.cells[0].outputs = []
        nbformat.write(notebook, path)
    assert [(task.lesson, task.status) for task in Progress(tmp_path).tasks] == expected


def test_the_self_test_gives_a_total_and_links_each_miss(learner_directory):
    answer_question("final-outcome", True)
    answer_question("final-leak", False)
    total = api._compute_progress("11-test-yourself")
    assert "1 of 10" in repr(total)
    assert total.render_html().count("<a ") == 1
    assert '"08-leakage.ipynb#Rows-that-belong-together"' in total.render_html()
