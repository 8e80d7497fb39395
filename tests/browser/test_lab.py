"""The course in a real JupyterLab, started as a learner starts it."""

import io

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image
from playwright.sync_api import expect

from evalkit.course.lesson10 import SAMPLE
from evalkit.plot.style import COLOR

from .driving import LAB_OPTIONS, address_of, go_to_cell, run_all, serving


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    with serving("lab", tmp_path_factory.mktemp("learner") / "mine", *LAB_OPTIONS) as address:
        yield address


def outcomes_painted(element):
    pixels = np.array(Image.open(io.BytesIO(element.screenshot())).convert("RGB")) / 255
    return {name for name, colour in COLOR.items() if (np.abs(pixels - to_rgb(colour)).max(axis=2) < 0.01).sum() > 150}


def test_the_start_page_opens_and_its_slider_and_question_work(page, address):
    page.goto(address)
    expect(page.locator(".jp-OutputArea img[alt*='Spam that gets through']")).to_be_in_viewport()
    run_all(page)
    go_to_cell(page, "first_filter")
    live = page.locator(".ek-live")
    handle, caption = live.get_by_role("slider"), live.locator(".ek-caption")
    start = caption.text_content()  # inner_text is empty until JupyterLab has scrolled the cell into view
    live.scroll_into_view_if_needed()
    page.wait_for_timeout(1000)  # the scrolling must end before a screenshot or a drag
    assert outcomes_painted(live) == {"TP", "FP", "FN", "TN"}

    handle.hover()
    page.mouse.down()
    page.mouse.move(0, handle.bounding_box()["y"], steps=20)
    expect(caption).to_contain_text("36 of 36")  # with the button still held
    page.mouse.up()
    assert outcomes_painted(live) == {"TP", "FP"}
    handle.press("End")
    expect(caption).to_contain_text("24 of 24")
    live.get_by_role("button", name="Reset").press("Enter")
    expect(caption).to_have_text(start)

    go_to_cell(page, "ek.quiz")
    page.get_by_label("In the middle.").check()
    page.locator(".ek-quiz").get_by_role("button", name="Check").click()
    expect(page.locator(".ek-quiz")).to_contain_text("Not quite.")
    page.get_by_label("Nowhere.").press("Space")
    page.keyboard.press("Enter")
    expect(page.locator(".ek-quiz")).to_contain_text("Right.")


def test_uploaded_file_is_reported_and_refusal_is_resolved_by_menu(page, address, tmp_path):
    large = tmp_path / "large.csv"  # above the server's default message limit of 10 MB
    large.write_text(SAMPLE.read_text().replace("\n", "\n" + "0" * 10_000, 1150))  # pads each id
    page.goto(address_of("10-your-own-model.ipynb", address))
    run_all(page)
    go_to_cell(page, "Uploader")
    caption = page.locator(".widget-vbox .widget-vbox .ek-caption")

    def get_control(name):
        return page.get_by_label(name, exact=True).filter(visible=True)

    def upload_file(path):
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose a file").click()
        chooser.value.set_files(path)

    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(101 * 10**6)
    upload_file(huge.name)
    expect(page.get_by_text("huge.csv was not sent: it is 101 MB")).to_be_visible()

    (tmp_path / "unnamed.csv").write_text("<i>diagnosis</i>,predicted\nill,ill\nwell,ill\nwell,well\nill,ill\n")
    upload_file(tmp_path / "unnamed.csv")
    expect(page.get_by_role("alert").filter(has_text="<i>diagnosis</i>")).to_be_visible()
    get_control("actual").select_option("<i>diagnosis</i>")
    expect(get_control("positive")).to_contain_text("well")
    get_control("positive").select_option("ill")

    upload_file(large)
    expect(page.get_by_text("Every class is reported")).to_be_visible()
    expect(page.get_by_text("large.csv", exact=True)).to_be_visible()
    expect(get_control("positive")).to_contain_text("spam")
    expect(get_control("positive")).to_have_value("(not set)")
    expect(get_control("actual")).to_have_count(0)
    get_control("positive").select_option("spam")
    expect(caption).to_contain_text("TP 394")

    page.get_by_text("Column roles and other options").click()
    get_control("labels").fill("spam, not spam, unsure")
    get_control("labels").press("Enter")
    expect(get_control("positive")).to_contain_text("unsure")
    expect(get_control("positive")).to_have_value("spam")
    expect(caption).to_contain_text("TP 394")
