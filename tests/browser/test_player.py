"""The player with a kernel behind it, in JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.course.running import run_lesson

from .driving import (
    LAB_OPTIONS,
    address_of,
    command,
    go_to_cell,
    run_all,
    serving,
    submit_option,
    wait_for_kernel,
    write_notebook,
)

SETUP = """
import ipywidgets as widgets
import evalkit as ek
drawn, world = [], "old"
def draw(ax, n=5, size=100):
    drawn.append(n)
    print("drawing", n)
    ax.plot([0, n])
    return f"{world} {60 // n} {size}"
"""


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("player")
    with serving("lab", folder, *LAB_OPTIONS) as address:
        yield folder, address


@pytest.fixture
def notebook(page, lab, request):
    def opened(*cells, run=run_all):
        page.goto(address_of(write_notebook(lab[0] / f"{request.node.name}.ipynb", *cells), lab[1]))
        run(page)
        return page.locator(".ek-live")

    yield opened
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


def python(page, expression, code=""):
    return page.evaluate(
        """async ([code, value]) => { const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
            const reply = await kernel.requestExecute({ code, user_expressions: { value }, silent: true }).done;
            return reply.content.user_expressions.value.data["text/plain"] }""",
        [code, expression],
    )


def test_it_draws_ahead_only_under_the_hand_and_forgets_when_code_runs(page, notebook):
    live = notebook(SETUP, "ek.live(draw, n=(0, 10))")
    caption, slider = live.locator(".ek-caption"), live.get_by_role("slider", name="n")
    expect(caption).to_have_text("old 12 100")
    page.wait_for_timeout(500)
    assert python(page, "set(drawn)") == "{5}"
    slider.hover()
    page.wait_for_timeout(2500)
    expect(live.locator(".ek-printed")).to_have_text("drawing 5")
    # Set and read in one turn of the browser, in which no kernel could answer.
    at_once = "s => (s.value = 2, s.dispatchEvent(new Event('input')), s.closest('.ek-live').innerText)"
    assert "old 30 100" in slider.evaluate(at_once)
    assert python(page, "len(set(drawn))", "world = 'new'") == "11"
    page.wait_for_timeout(300)
    assert "old 20" not in slider.evaluate(at_once.replace("= 2", "= 3"))
    expect(caption).to_have_text("new 20 100")
    slider.press("Home")
    expect(caption).to_contain_text("ZeroDivisionError")


def test_buttons_typing_playing_and_widgets_linked_both_ways(page, notebook):
    sizes = "size = widgets.SelectionSlider(options=[('100', 100), ('400', 400), ('1,600', 1600)])"
    live = notebook(SETUP, sizes, "e = ek.live(draw, n=(1, 6), size=size); e")
    caption, typed = live.locator(".ek-caption"), live.get_by_label("Value of size")
    live.get_by_role("button", name="Decrease n").click()
    expect(caption).to_have_text("old 15 100")
    for text, shown in [("400", "400"), ("1500", "1,600"), ("nonsense", "1,600")]:
        typed.fill(text)
        typed.press("Enter")
        expect(typed).to_have_value(shown)
    live.get_by_role("button", name="Play n").click()
    expect(caption).to_have_text("old 10 1600")
    page.wait_for_timeout(600)
    assert python(page, "size.value, e.values['n']", "") == "(1600, 6)"
    python(page, "0", "size.value = 400")
    expect(typed).to_have_value("400")
    expect(caption).to_have_text("old 10 400")
    live.get_by_role("button", name="Reset").click()
    expect(caption).to_have_text("old 12 100")


def test_a_move_that_no_pointer_announced_is_shown(page, notebook):
    live = notebook(SETUP, "ek.live(draw, n=(1, 6))")
    live.get_by_role("slider").evaluate("s => (s.value = 0, s.dispatchEvent(new Event('input')))")
    expect(live.locator(".ek-caption")).to_have_text("old 60 100")


def test_a_picture_is_in_view_after_shift_enter(page, notebook):
    long = "\n" * 16 + "ek.live(draw, n=(1, 6), size=(1, 200))"
    live = notebook(SETUP, long, "0", run=wait_for_kernel)
    go_to_cell(page, "import")
    command(page, "notebook:run-cell-and-select-next")
    page.keyboard.press("Shift+Enter")
    expect(live.locator(".ek-controls")).to_be_in_viewport(ratio=1)
    expect(live.locator(".ek-picture")).to_be_in_viewport(ratio=1)


def test_rerunning_a_cell_closes_its_widgets(page, notebook):
    live = notebook(SETUP, "ek.live(draw, n=(1, 6))", "ek.quiz('no-mistakes')")
    count = "len(comm.get_comm_manager().comms), sum(type(o).__name__ == 'Scene' for o in gc.get_objects())"
    counts = []
    for _ in range(2):
        for _ in range(8):
            command(page, "notebook:run-all-cells")
        counts.append(python(page, count, "import comm, gc; gc.collect()"))
    assert counts[0] == counts[1]
    expect(live).to_have_count(1)


def test_a_picture_whose_kernel_has_gone_says_so(page, notebook):
    live = notebook(SETUP, "ek.live(draw, n=(1, 6))")
    expect(live.locator(".ek-caption")).to_have_text("old 12 100")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(live.get_by_role("status")).to_contain_text("Python has stopped")


def test_a_lesson_comes_back_as_it_was_left(page, tmp_path):
    lesson, folder = "02-accuracy-pitfalls.ipynb", tmp_path / "mine"
    with serving("lab", folder, *LAB_OPTIONS, home=tmp_path) as address:  # one home, so that it stays trusted
        page.goto(address_of(lesson, address))
        run_all(page)
        go_to_cell(page, "ek.live(easy_mail")
        page.get_by_role("slider", name="true negatives").press("End")
        page.wait_for_timeout(1500)
        caption = page.locator(".ek-caption").first.text_content()
        go_to_cell(page, "ek.quiz")
        submit_option(page.locator(".ek-quiz").first.get_by_role("radio").first)
        page.wait_for_timeout(1000)
        command(page, "docmanager:save")
    assert "jupyter.widget" not in (folder / lesson).read_text(encoding="utf-8") and "1,000 mails" in caption
    with serving("lab", folder, *LAB_OPTIONS, home=tmp_path) as address:
        page.goto(address_of(lesson, address))
        wait_for_kernel(page)
        assert page.evaluate(
            "[...jupyterapp.shell.currentWidget.content.model.cells].every(c => c.type !== 'code' || c.trusted)"
        )
        stills = [
            i
            for i, cell in enumerate(nbformat.read(folder / lesson, 4).cells)
            if "ek-still" in str(cell.get("outputs"))
        ]
        shown = []
        for place in stills:
            page.evaluate(f"jupyterapp.shell.currentWidget.content.scrollToItem({place})")
            cell = page.evaluate_handle(f"jupyterapp.shell.currentWidget.content.widgets[{place}].node")
            shown.append(cell.wait_for_selector(".ek-still").text_content())
    live = [
        *run_lesson("02").quizzes,
        *(picture for picture in run_lesson("02").explorables if picture.control_options),
    ]
    assert sum("Run All Cells" in text for text in shown) == len(live) >= 6
    assert caption in shown[0] and sum("Right." in text or "Not quite." in text for text in shown) == 1
