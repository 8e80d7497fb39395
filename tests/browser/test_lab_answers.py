"""Submitting answers in JupyterLab, and the warning for one that cannot be recorded."""

import pytest
from playwright.sync_api import expect

from evalkit.exercises.answer_log import AnswerLog

from .driving import LAB_OPTIONS, address_of, run_all, serving, submit_option, write_notebook

QUIZ = """import evalkit as ek
ek.quiz(ek.Question("Which?", [ek.Option(text, "", right=text == "C.") for text in ("A.", "B.", "C.")]))"""
SESSION = "jupyterapp.shell.currentWidget.sessionContext"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    directory = tmp_path_factory.mktemp("learner") / "mine"
    with serving("lab", directory, *LAB_OPTIONS) as url:
        yield directory, url


@pytest.fixture
def log(page, server, tmp_path):
    """Run a new notebook with a quiz and a practice problem, and return the answer log of its directory."""
    directory, url = server
    (directory / tmp_path.name).mkdir()
    path = f"{tmp_path.name}/{tmp_path.name}.ipynb"
    write_notebook(directory / path, QUIZ, 'ek.practice("recall")')
    page.set_viewport_size({"width": 1280, "height": 1000})
    page.goto(address_of(path, url))
    run_all(page)
    expect(page.locator(".ek-problem")).to_be_visible()
    return AnswerLog(directory / tmp_path.name)


def read_tries(log):
    return [(answer.status, answer.option) for answer in log.read_answers() if answer.status != "not tried"]


def submit_both(page):
    submit_option(page.get_by_label("C.", exact=True))
    page.get_by_label("Your answer").fill("-5")
    page.keyboard.press("Enter")


def get_warnings(page):
    return page.locator(".ek-quiz, .ek-problem").get_by_role("alert")


def test_arrow_keys_submit_nothing(page, log):
    page.get_by_label("A.", exact=True).press("Space")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".ek-quiz [aria-live]")).to_be_empty()
    page.keyboard.press("Enter")
    expect(page.locator(".ek-quiz")).to_contain_text("Right.")
    page.wait_for_timeout(3500)  # longer than the response timeout
    expect(get_warnings(page)).to_have_count(0)
    assert read_tries(log) == [("correct", "C.")]


def test_write_failure_is_reported_until_a_retry_succeeds(page, log):
    log.path.unlink()
    log.path.mkdir()  # file permissions would not stop root
    submit_both(page)
    expect(get_warnings(page)).to_contain_text(["evalkit-progress.jsonl cannot be written"] * 2)
    log.path.rmdir()
    submit_both(page)
    expect(get_warnings(page)).to_have_count(0)
    assert read_tries(log) == [("correct", "C."), ("not yet", "")]


def test_busy_kernel_is_reported_until_it_records_the_answer(page, log):
    code = "import ctypes; ctypes.PyDLL(None).sleep(8)"  # holds the GIL, so that no other thread can respond
    page.evaluate(f"code => void {SESSION}.session.kernel.requestExecute({{ code }})", code)
    page.wait_for_timeout(500)
    submit_option(page.get_by_label("C.", exact=True))
    expect(get_warnings(page)).to_contain_text("Not recorded yet")
    expect(get_warnings(page)).to_have_count(0)
    assert read_tries(log) == [("correct", "C.")]


@pytest.mark.parametrize("method", ["restartKernel", "shutdown"])
def test_lost_kernel_is_reported(page, log, method):
    page.evaluate(f"{SESSION}.{method}()")
    submit_both(page)
    expect(get_warnings(page)).to_contain_text(["Run All Cells"] * 2)
    assert read_tries(log) == []
