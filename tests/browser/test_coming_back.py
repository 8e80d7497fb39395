"""A learner with work in the first release's lessons updates them, carries on, stops, and comes back."""

import re
import sys
import time

from playwright.sync_api import expect

from evalkit.cli.main import main
from evalkit.exercises.answer_log import AnswerLog
from tests.compatibility.released import lessons_of, write_all

from .driving import LAB_OPTIONS, address_of, go_to_cell, run_all, serving, submit_option, wait_for_kernel


def test_work_and_progress_outlast_an_update_and_a_restart(page, tmp_path):
    lessons = lessons_of("0.1.0")
    for cell in lessons["00-start-here.ipynb"].cells:
        cell.source = cell.source.replace("return ...", "return x + x")
    mine = write_all(lessons, tmp_path / "mine")
    assert main(["update", str(mine)]) == 0
    start_row = page.locator(".ek-progress tr", has_text="How good is that classifier?")

    with serving("lab", mine, *LAB_OPTIONS) as address:
        page.goto(address)
        run_all(page)
        go_to_cell(page, "ek.quiz")
        submit_option(page.get_by_label("Nowhere."))
        submit_option(page.get_by_label("Far left."))
        go_to_cell(page, "ek.progress")
        expect(start_row).to_contain_text(re.compile(r"1 of 1\s+✓\s+1 of 1\s+✓"))

        page.goto(address_of("practice.ipynb", address))
        run_all(page)
        go_to_cell(page, '"precision"')
        problem = page.locator(".jp-Cell.jp-mod-active .ek-problem")
        story = problem.text_content()
        problem.get_by_role("button", name="Another problem").click()
        expect(problem).not_to_have_text(story)
        answer = re.findall(r"\d+/\d+", problem.locator("details", has_text="Solution").text_content())[-1]
        for typed, reply in (("many", "Type one number"), ("70", "Not yet."), (answer, "Correct.")):
            problem.get_by_label("Your answer").fill(typed)
            page.keyboard.press("Enter")
            expect(problem.locator("[aria-live]")).to_contain_text(reply)
        page.wait_for_timeout(500)
        assert [a[1:3] for a in AnswerLog(mine).read_answers() if a.kind == "practice"] == [("precision", "not yet")]

    with serving("lab", mine, *LAB_OPTIONS) as address:  # the notebook itself was never saved
        page.goto(address)
        wait_for_kernel(page)
        go_to_cell(page, "ek.progress")
        expect(start_row).to_contain_text(re.compile(r"1 of 1\s+✓\s+1 of 1\s+✓"))
        run_all(page)
        go_to_cell(page, "ek.quiz")
        expect(page.locator(".ek-quiz").get_by_label("Far left.")).to_be_checked()
        go_to_cell(page, "ek.progress")
        page.locator(".ek-advice a").click()
        expect(page.get_by_role("heading", name="Four outcomes")).to_be_in_viewport()


def test_lab_opens_the_browser_on_the_start_page_signed_in(page, tmp_path, monkeypatch):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f"#!{sys.executable}\nimport sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])")
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    with serving("lab", tmp_path / "课程 #1", "--ip", "127.0.0.1", browser=True):
        deadline = time.monotonic() + 30
        while not (opened.exists() and opened.read_text()) and time.monotonic() < deadline:
            time.sleep(0.1)
        page.goto(opened.read_text())
        expect(page.get_by_role("heading", name="How good is that classifier?")).to_be_visible()
