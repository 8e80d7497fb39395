"""The confusion matrix plot, tested through the data on its axes."""

import numpy as np
import pytest
from matplotlib.colors import to_hex

import evalkit as ek
from tests.plot.helpers import compute_polygon_area


@pytest.mark.parametrize("rows", ["actual", "predicted"])
def test_one_vs_rest_counts_are_in_matching_cells(rows):
    cm = ek.ConfusionMatrix.from_table([[7, 1, 0], [3, 5, 2], [1, 0, 2]], labels=list("abc"), rows="actual")
    ax = ek.plot.confusion_matrix(cm, positive="a", rows=rows, highlight=["FP"])
    step = 1 if rows == "actual" else -1
    cells = {text.get_position()[::step]: text.get_text() for text in ax.texts}
    assert cells == {(0, 0): "TN\n9", (1, 0): "FP\n4", (0, 1): "FN\n1", (1, 1): "TP\n7"}
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["not a", "a"]
    assert "actual not a, predicted a: 4; actual a, predicted not a: 1" in ax.get_label()
    boxes = ax.collections[0]
    centers = [tuple(path.vertices[:4].mean(axis=0).round()) for path in boxes.get_paths()]
    assert centers == [text.get_position() for text in ax.texts]
    assert centers[boxes.get_facecolors()[:, 3].argmax()][::step] == (1, 0)
    assert (ax.get_xlim(), ax.get_ylim()) == ((-0.5, 1.5), (1.5, -0.5))


def test_large_matrix_is_shaded_by_count_and_describes_largest_errors():
    table = 9 * np.eye(20, dtype=int)
    table[0, 2], table[5, 1] = 4, 1
    ax = ek.plot.confusion_matrix(ek.ConfusionMatrix.from_table(table, labels=range(20), rows="actual"))
    opacity = ax.images[0].get_array()[..., 3]
    assert 0 == opacity[1, 5] < opacity[5, 1] < opacity[0, 2] <= 1
    assert "180 of 185 cases" in ax.get_label() and "0 taken for 2: 4; 5 taken for 1: 1." in ax.get_label()


@pytest.mark.parametrize(("positive", "names"), [(1, ["negative", "positive"]), (0, ["not 0", "0"])])
def test_counts_name_their_positive_class(positive, names):
    ax = ek.plot.confusion_matrix(ek.Counts(tp=3, fp=0, fn=1, tn=5, positive=positive))
    assert [tick.get_text() for tick in ax.get_yticklabels()] == names


@pytest.mark.parametrize("rows", ["actual", "predicted"])
@pytest.mark.parametrize("positive", [None, "b"])
def test_weighted_cells_include_invalid_column(rows, positive):
    matrix = ek.confusion_matrix(list("aaabb"), list("ab?b?"), sample_weight=[0.1, 0.2, 1.5, 4, 0.25])
    ax = ek.plot.confusion_matrix(matrix, positive=positive, rows=rows)
    step = 1 if rows == "actual" else -1
    cells = {text.get_position()[::step]: text.get_text() for text in ax.texts}
    assert cells == {(0, 0): "0.1", (1, 0): "0.2", (2, 0): "1.5", (0, 1): "0", (1, 1): "4", (2, 1): "0.25"}
    ticks = [[tick.get_text() for tick in axis.get_ticklabels()] for axis in (ax.xaxis, ax.yaxis)]
    assert ticks[::step] == [["a", "b", "(invalid)"], ["a", "b"]]
    assert "actual b, predicted (invalid): 0.25" in ax.get_label()


@pytest.mark.parametrize("class_count", [20, 31, 32, 100])
def test_invalid_column_has_tick_among_many_classes(class_count):
    actual = np.arange(2 * class_count) % class_count
    ax = ek.plot.confusion_matrix(ek.confusion_matrix(actual, [-9, *actual[1:]]))
    *class_ticks, last_tick = zip(ax.get_xticks(), (tick.get_text() for tick in ax.get_xticklabels()), strict=True)
    assert last_tick == (class_count, "(invalid)")
    assert all(name == str(position) for position, name in class_ticks)


def test_counts_plot_states_invalid_predictions():
    ax = ek.plot.confusion_matrix(ek.Counts(tp=1, fp=2, fn=3, tn=4, invalid=5))
    assert "5 invalid on negatives" in ax.get_xlabel()


@pytest.mark.parametrize("rows", ["actual", "predicted"])
@pytest.mark.parametrize("labels", [["ill", "well"], ["well", "ill"]])
def test_outcome_cells_have_matching_count_label_and_color(rows, labels):
    actual, predicted = np.repeat(
        [["ill", "ill"], ["well", "ill"], ["ill", "well"], ["well", "well"]], [7, 4, 1, 9], 0
    ).T
    ax = ek.plot.confusion_matrix(ek.confusion_matrix(actual, predicted, labels), positive="ill", rows=rows)
    assert {ax.get_xlabel(), ax.get_ylabel()} == {"actual", "predicted"} and ax.get_ylabel() == rows
    assert [tick.get_text() for tick in ax.get_yticklabels()] == labels
    for text, color in zip(ax.texts, ax.collections[0].get_facecolors(), strict=True):
        (name, count), (x, y) = text.get_text().split(), text.get_position()
        actual_label, predicted_label = (labels[y], labels[x]) if rows == "actual" else (labels[x], labels[y])
        assert int(count) == np.sum((actual == actual_label) & (predicted == predicted_label))
        assert name == "FT"[actual_label == predicted_label] + "NP"[predicted_label == "ill"]
        assert to_hex(color) == ek.plot.COLOR[name]


def test_class_labels_are_unclipped_and_not_parsed_as_mathtext():
    labels = ["$5-$10", r"$\nonsense$", "_x", "a very long name for a class indeed"]
    ax = ek.plot.confusion_matrix(ek.confusion_matrix(labels, labels, labels))
    ax.figure.canvas.draw()
    assert [tick.get_text() for tick in ax.get_xticklabels()] == labels
    assert all(tick.get_window_extent().x0 >= 0 for tick in ax.get_yticklabels())


@pytest.mark.parametrize("rows", ["actual", "predicted"])
@pytest.mark.parametrize("class_count", [3, 20])
def test_multiclass_error_is_drawn_in_matching_cell(rows, class_count):
    table = 9 * np.eye(class_count, dtype=int)
    table[0, 2] = 4
    ax = ek.plot.confusion_matrix(
        ek.ConfusionMatrix.from_table(table, labels=range(class_count), rows="actual"), rows=rows
    )
    x, y = (2, 0) if rows == "actual" else (0, 2)
    colors = (
        ax.images[0].get_array()
        if ax.images
        else ax.collections[0].get_facecolors().reshape(class_count, class_count, 4)
    )
    assert ax.get_ylabel() == rows and to_hex(colors[y, x]) == ek.plot.PURPLE
    assert colors[y, x, 3] > 0.5 > colors[x, y, 3]
    if not ax.images:
        assert [text.get_position() for text in ax.texts if text.get_text() == "4"] == [(x, y)]
        assert ax.collections[0].get_paths()[y * class_count + x].vertices[:4].mean(axis=0) == pytest.approx((x, y))


def test_square_area_is_proportional_to_count():
    ax = ek.plot.confusion_matrix(ek.Counts(tn=1263, fp=9, fn=0, tp=75))
    areas = np.array([compute_polygon_area(path.vertices) for path in ax.collections[1].get_paths()])
    assert 1263 * areas / areas[0] == pytest.approx([1263, 9, 0, 75])
