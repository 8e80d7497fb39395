"""The undocumented matplotlib behaviour that `figure_cache` depends on. A failure here means that it has changed."""

import numpy as np
import pytest

from evalkit.plot.svg import SvgCanvas, create_svg_figure


@pytest.fixture
def ax():
    return create_svg_figure((4, 3)).add_subplot()


def test_axes_record_dynamic_state_in_the_restored_attributes(ax):
    assert (ax.legend_, ax.containers, ax.child_axes, ax.ignore_existing_data_limits) == (None, [], [], True)
    bars = ax.bar(5, 7, label="bar")
    legend = ax.legend()
    inset = ax.inset_axes((0, 0, 0.5, 0.5))
    assert (ax.legend_, ax.containers, ax.child_axes, ax.ignore_existing_data_limits) == (
        legend,
        [bars],
        [inset],
        False,
    )
    assert ax.dataLim.y1 == 7


def test_view_limits_are_read_from_viewlim(ax):
    ax.viewLim.set_points(np.array([[1.0, 3.0], [2.0, 4.0]]))
    assert (ax.get_xlim(), ax.get_ylim()) == ((1, 2), (3, 4))


def test_setter_calls_stale_callback_even_if_the_artist_is_already_stale(ax):
    calls = []
    ax.title.stale = True
    ax.title.stale_callback = lambda *arguments: calls.append(arguments)
    ax.title.set_text("title")
    assert calls


def test_figure_calls_the_draw_attribute_of_each_artist(ax):
    renderers = []
    ax.xaxis.draw = renderers.append
    SvgCanvas(ax.figure).render(ax.figure.draw, "@")
    assert len(renderers) == 1


def test_volatile_attributes_have_the_names_that_are_excluded_from_comparison(ax):
    assert {"_stale", "_renderer"} <= vars(ax.title).keys()
    assert "_marker" in vars(ax.plot([0])[0])


def test_svg_renderer_has_a_writer(ax):
    assert hasattr(SvgCanvas(ax.figure).get_renderer(), "writer")
