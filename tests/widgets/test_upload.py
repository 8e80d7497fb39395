import io

import pandas as pd
import pytest

from evalkit.course import lesson10

CHUNK_SIZE = 10_000


@pytest.fixture
def form():
    return lesson10.Uploader()


def upload_file(button, content):
    for offset in range(0, len(content) or 1, CHUNK_SIZE):
        chunk = {"filename": "a.csv", "size": len(content), "offset": offset}
        button.receive_chunk(chunk, content[offset : offset + CHUNK_SIZE])


def get_active_options(form):
    return [control.description for control in form.active_options.children]


def get_choices(form, name):
    return list(form.controls[name].options)[1:]


def test_upload_shows_report_and_positive_class_adds_slider(form):
    upload_file(form.file, lesson10.SAMPLE.read_bytes())
    assert "Every class is reported" in form.page.value
    assert get_active_options(form) == ["positive"]
    form.controls["positive"].value = "spam"
    assert "TP 394" in form.slider.children[0].caption
    upload_file(form.file, b"")
    assert "no table" in form.alert.value
    assert not (form.page.value or form.slider.children or form.predictions or get_active_options(form))


def test_refusal_is_escaped_and_offers_the_columns(form):
    upload_file(form.file, b'"<b>, x",guess\na,a\nb,a\n')
    assert "&lt;b&gt;" in form.alert.value and form.predictions is None
    assert get_active_options(form) == ["actual"]
    assert get_choices(form, "actual") == ["<b>, x", "guess"]
    form.controls["actual"].value = "<b>, x"
    assert form.predictions.actual.tolist() == ["a", "b"]
    assert not form.alert.value and "<b>, x" not in form.page.value
    assert get_active_options(form) == ["positive", "actual"]


def test_refusal_can_be_resolved_by_another_option(form):
    upload_file(form.file, b"truth,risk\n1,0.9\n0,0.2\n")
    assert get_active_options(form) == ["predicted"]
    form.controls["score"].value = "risk"
    assert "TP 1" in form.slider.children[0].caption


def test_role_can_be_overruled_after_a_successful_read(form):
    upload_file(form.file, b"split,actual,predicted\ntest,a,a\ntest,b,b\ntrain,b,a\ntrain,a,a\n")
    assert list(form.predictions.models) == ["test", "train"]
    assert get_choices(form, "split") == ["split", "actual", "predicted", "none"]
    form.controls["split"].value = "none"
    assert form.predictions.case_count == 4
    form.controls["split"].value = ""
    assert list(form.predictions.models) == ["test", "train"]


def test_options_are_discarded_with_their_file(form):
    content = b"actual,predicted,site\na,a,x\nb,b,y\n"
    upload_file(form.file, content)
    for name, value in {"subgroup": "site", "labels": "b, a, c", "positive": "a", "encoding": "cp1251"}.items():
        form.controls[name].value = value
    upload_file(form.file, content)
    assert not any(control.value for control in form.controls.values())
    assert form.predictions.labels == ("a", "b") and form.predictions.unused_columns == ["site"]


def test_positive_class_is_requested_and_survives_a_refusal(form):
    upload_file(form.file, b"truth,score\nfraud,0.9\nok,0.2\n")
    assert "positive=" in form.alert.value and get_active_options(form) == ["positive"]
    form.controls["positive"].value = "fraud"
    for name, value in [("score", "truth"), ("score", "score"), ("labels", "ok, fraud, unsure")]:
        form.controls[name].value = value
        assert form.controls["positive"].label == "fraud"
    assert "TP 1" in form.slider.children[0].caption


@pytest.mark.parametrize(
    ("content", "text", "expected"),
    [
        (b"actual,predicted\ncat,bird\ndog,fish\n", "cat, dog, bird, fish,", ("cat", "dog", "bird", "fish")),
        (b"actual,predicted\n1,3\n2,4\n", "1, 2, 3, 4", (1, 2, 3, 4)),
    ],
)
def test_refusal_can_be_resolved_by_labels(form, content, text, expected):
    upload_file(form.file, content)
    assert get_active_options(form) == ["labels"]
    form.controls["labels"].value = text
    assert form.predictions.labels == expected


def test_encoding_changes_the_column_names(form):
    upload_file(form.file, "диагноз,predicted\na,a\nb,a\n".encode("cp1251"))
    form.controls["encoding"].value = "unknown"
    assert get_active_options(form) == ["encoding"] and "unknown" in form.alert.value
    form.controls["encoding"].value = "cp1251"
    assert get_choices(form, "actual") == ["диагноз", "predicted"]


def test_sheet_menu_lists_the_sheets_and_changes_the_columns(form):
    workbook = io.BytesIO()
    with pd.ExcelWriter(workbook) as writer:
        for sheet, name in ("first", "actual"), ("second", "truth"):
            pd.DataFrame({name: ["a", "b"], "predicted": ["a", "a"]}).to_excel(writer, sheet_name=sheet, index=False)
    upload_file(form.file, workbook.getvalue())
    assert get_active_options(form) == ["sheet"] and get_choices(form, "sheet") == ["first", "second"]
    form.controls["sheet"].value = "first"
    form.controls["actual"].value = "actual"
    form.controls["sheet"].value = "second"
    assert form.predictions.columns["actual"] == "truth"


def test_truth_may_be_uploaded_first_and_is_discarded_with_its_file(form):
    upload_file(form.truth, b"id,actual\n1,cat\n2,dog\n")
    upload_file(form.file, b"id,predicted\n2,dog\n1,cat\n")
    assert form.predictions.actual.tolist() == form.predictions.predicted.tolist()
    assert get_choices(form, "actual") == ["id", "predicted", "actual"]
    upload_file(form.file, lesson10.SAMPLE.read_bytes())
    assert not form.truth.filename and len(form.predictions.actual) == 1150


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"actual,score,sample_weight\n1,0.9,0.1\n1,0.8,0.2\n0,0.2,2.5\n0,0.7,0\n", "TP 0.3, FP 0, FN 0, TN 2.5"),
        (b"actual,predicted,score\n1,1,0.9\n1,invalid,0.4\n0,0,0.2\n0,0,0.1\n", "TP 1, FP 0, FN 1, TN 2"),
        (b"actual,predicted\n['a'],['a']\n['b'],[]\n", None),
        (b"actual,prob_tree,prob_knn\n1,0.9,0.8\n0,0.2,0.4\n", None),
        (b"split,actual,score\ntest,1,0.9\ntest,0,0.1\ntrain,0,0.3\ntrain,1,0.8\n", None),
    ],
    ids=["weights", "invalid predictions", "label sets", "models", "splits"],
)
def test_slider_is_shown_only_for_the_scores_of_one_model(form, content, expected):
    upload_file(form.file, content)
    assert form.page.value and not form.alert.value
    if expected:
        assert expected in form.slider.children[0].caption
    else:
        assert not form.slider.children
