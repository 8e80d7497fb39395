"""A frame equals what a new figure would show, for any `draw`."""

import re

import numpy as np
import pytest
import seaborn
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import PercentFormatter
from sklearn.metrics import ConfusionMatrixDisplay

import evalkit as ek
from evalkit.player.prerender import render_frames
from evalkit.player.renderer import FrameRenderer
from evalkit.plot.style import hide_top_right_spines
from evalkit.plot.svg import SvgCanvas, create_svg_figure

X = np.arange(1, 6)
CACHEABLE_DRAWS = {
    "autoscaled line": lambda ax, n: ax.plot(X, X * n),
    "colour cycle": lambda ax, n: [ax.plot(X + i) for i in range(n)],
    "one limit fixed": lambda ax, n: (ax.plot(X * n), ax.set_ylim(bottom=0)),
    "title": lambda ax, n: (ax.xaxis.tick_top(), ax.set_title(f"n is {n}")),
    "axis label": lambda ax, n: ax.set(xlabel=f"{n} things"),
    "ticks": lambda ax, n: ax.set_xticks(range(n + 1), list("abcd")[: n + 1]),
    "legend": lambda ax, n: (ax.plot(X, label=f"line {n}"), ax.legend()),
    "inverted": lambda ax, n: (ax.plot(X * n), ax.grid(True), ax.invert_yaxis()),
    "named bars": lambda ax, n: ax.bar(["a", "b"], [n, 2]),
    "histogram": lambda ax, n: ax.hist(X**n),
    "scatter": lambda ax, n: ax.scatter(X, X * n, c=X),
    "log scale": lambda ax, n: ax.semilogy(X, X**n),
    "image": lambda ax, n: ax.imshow(np.eye(n + 1)),
    "formatter": lambda ax, n: (ax.plot(X * n), ax.yaxis.set_major_formatter(PercentFormatter())),
    "hatch and maths": lambda ax, n: (ax.bar(0, n, hatch="//"), ax.text(0, 0.5, f"$x^{n}$")),
    "two-line title": lambda ax, n: ax.set_title("line\n" * n + "last"),
    "title wider than the figure": lambda ax, n: ax.set_title("wide " * 9 * n),
    "legend outside": lambda ax, n: (ax.plot(X, label="long " * n), ax.legend(loc="upper left", bbox_to_anchor=(1, 1))),
    "longer tick labels": lambda ax, n: ax.set_yticks([0.5], ["long " * n]),
    "numeric tick labels": lambda ax, n: ax.set_xticks([0, 1], [n, 2.5]),
    "text outside": lambda ax, n: ax.text(1, 0.5, "out " * n),
    "same limits, other font": lambda ax, n: ax.set_xticks([0, 1], ["a", "b"], size=8 + n, weight=300 * n),
    "same limits, other marks": lambda ax, n: ax.tick_params(direction=("in", "out", "inout")[n - 1], length=n),
    "same limits, other grid": lambda ax, n: (ax.set_xlim(0, 2), ax.grid(True, color=f"C{n}", linestyle=(0, (n, 1)))),
    "same limits, other words": lambda ax, n: ax.xaxis.set_major_formatter(lambda x, _: f"{x * n:.1f}"),
    "same limits, minor ticks": lambda ax, n: ax.set_xticks([n / 7], minor=True),
    "same limits, other scale": lambda ax, n: (
        ax.set_xscale("symlog", linthresh=n),
        ax.set(xlim=(0, 9), xticks=[0, 4, 9], xticklabels=list("abc")),
    ),
    "aspect": lambda ax, n: (ax.set_aspect(n / 2), ax.set_ylabel("up")),
    "scikit-learn": lambda ax, n: ConfusionMatrixDisplay(np.array([[n, 1], [2, 3]])).plot(ax=ax, colorbar=False),
    "matrix": lambda ax, n: ek.plot.confusion_matrix(ek.Counts(tp=n, fp=1, fn=2, tn=3), ax),
}
OTHER_DRAWS = {
    "limits sometimes": lambda ax, n: (ax.plot(X), n == 2 and ax.set_xlim(-9, 9)),
    "equal aspect": lambda ax, n: (ax.plot(X, X * n), ax.axis("equal")),
    "title sometimes": lambda ax, n: n == 2 and ax.set_title("two"),
    "legend sometimes": lambda ax, n: (ax.plot(X, label="x"), n == 2 and ax.legend()),
    "scale sometimes": lambda ax, n: (ax.plot(X, X), n == 2 and ax.set_yscale("log")),
    "grid sometimes": lambda ax, n: n == 2 and ax.grid(True),
    "axis off sometimes": lambda ax, n: n == 2 and ax.axis("off"),
    "face colour": lambda ax, n: n == 2 and ax.set_facecolor("red"),
    "spine": lambda ax, n: n == 2 and ax.spines["left"].set_color("red"),
    "one tick label": lambda ax, n: ax.get_xticklabels()[n].set_color("red"),
    "locator": lambda ax, n: ax.xaxis.get_major_locator().set_params(nbins=n),
    "lambda formatter": lambda ax, n: ax.xaxis.set_major_formatter(lambda x, _: f"{x * n:.1f}"),
    "other names": lambda ax, n: ax.bar(list("abcd")[n - 1 :][::-1], 1),
    "names or numbers": lambda ax, n: ax.plot(["a", "b"] if n == 2 else [5, 6], [1, 2]),
    "twin": lambda ax, n: ax.twinx().plot(X * n),
    "colour bar": lambda ax, n: ax.figure.colorbar(ax.imshow(np.eye(2) * n)),
    "inset sometimes": lambda ax, n: n == 2 and ax.inset_axes((0.5, 0.5, 0.4, 0.4)).plot(X),
    "figure title": lambda ax, n: n != 1 and ax.figure.suptitle(f"{n}"),
    "toggled grid": lambda ax, n: (ax.plot(X * n), ax.grid()),
    "seaborn": lambda ax, n: seaborn.heatmap([[n, 1], [2, 3]], annot=True, ax=ax),
    "seaborn without a bar": lambda ax, n: seaborn.heatmap([[n, 1], [2, 3]], annot=True, cbar=False, ax=ax),
    "tick font sometimes": lambda ax, n: (ax.set_xlim(0, 2), ax.tick_params(labelsize=8 if n == 2 else 10)),
    "attribute": lambda ax, n: n == 2 and setattr(ax.xaxis, "labelpad", 40) or ax.set_xlabel("x"),
    "own margins": lambda ax, n: (ax.figure.subplots_adjust(left=0.01 * n), ax.set_ylabel("up")),
    "cleared": lambda ax, n: (ax.clear(), ax.plot(X * n)),
    "pie": lambda ax, n: ax.pie([n, 1], labels=["a", "b"]),
}


def normalize_markup(markup):
    """Remove the definitions, ids and whitespace that vary between renderings of the same figure."""
    markup = re.sub(r"<defs>.*?</defs>", "", markup, flags=re.DOTALL)
    return re.sub(r'( id="|#)@[\d-]*', "", re.sub(r">\s+", ">", markup))


@pytest.mark.parametrize("name", CACHEABLE_DRAWS | OTHER_DRAWS)
def test_exact_frame_matches_plain_matplotlib_and_is_not_cropped(name):
    draw = (CACHEABLE_DRAWS | OTHER_DRAWS)[name]
    renderer = FrameRenderer(draw)
    for n in (1, 2, 3, 1):
        renderer.render_fast({"n": n})
        frame = renderer.render_exact({"n": n})
        figure = create_svg_figure(renderer.figsize)
        assert frame.error is None
        draw(hide_top_right_spines(figure.add_subplot(fc="none")), n)
        if len(figure.axes) == 1 and name != "own margins":
            ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06).execute(figure)
        else:
            for plain, rendered in zip(figure.axes, renderer.figure.axes, strict=True):
                plain.set_position(rendered.get_position(original=True))
        assert normalize_markup(frame.picture.markup) == normalize_markup(
            SvgCanvas(figure).render(figure.draw, "@").markup
        )
        left, top, width, height = frame.picture.box
        for ax in figure.axes:
            x0, y0, x1, y1 = ax.get_tightbbox(figure.canvas.get_renderer()).extents
            assert left - 0.1 <= x0 and x1 <= left + width + 0.1
            assert top - 0.1 <= figure.bbox.height - y1 and figure.bbox.height - y0 <= top + height + 0.1


@pytest.mark.parametrize("name", CACHEABLE_DRAWS)
def test_fast_frame_equals_exact_frame(name):
    renderer = FrameRenderer(CACHEABLE_DRAWS[name])
    renderer.render_exact({"n": 1})
    cache = renderer.cache
    for n in (2, 3, 3, 1):
        assert (
            renderer.render_fast({"n": n}).picture
            == FrameRenderer(CACHEABLE_DRAWS[name]).render_exact({"n": n}).picture
        ), n
    assert renderer.cache is cache


@pytest.mark.parametrize("name", OTHER_DRAWS)
def test_prerendered_frames_are_exact(name):
    settings = [{"n": n} for n in (1, 3, 2, 3, 3, 1, 1)]
    expected = {n: FrameRenderer(OTHER_DRAWS[name]).render_exact({"n": n}).picture for n in (1, 2, 3)}
    assert len(set(expected.values())) > 1
    assert [frame.picture for frame in render_frames(FrameRenderer(OTHER_DRAWS[name]), settings)] == [
        expected[s["n"]] for s in settings
    ]


def test_cache_is_disabled_when_cached_frame_differs():
    renderer = FrameRenderer(OTHER_DRAWS["axis off sometimes"])
    expected = renderer.render_exact({"n": 1})
    renderer.render_fast({"n": 2})
    assert renderer.render_exact({"n": 1}) == expected and not renderer.is_cache_enabled
    renderer.render_fast({"n": 2})
    assert renderer.render_fast({"n": 1}) == expected


def test_background_is_drawn_once_behind_other_artists():
    lines = []
    explorable = ek.live(
        lambda ax, n: ax.bar(n, 3, color="red"), background=lambda ax: lines.extend(ax.plot(X, "lime")), n=(0, 4)
    )
    assert (
        explorable.set(n=4).set(n=1).frame.picture.markup.index("#00ff00")
        < explorable.frame.picture.markup.index("#ff0000")
        and len(lines) == 1
    )


def test_background_can_be_modified_and_have_a_colour_bar():
    lines = []
    for line in (lambda ax: ax.lines[0], lambda ax: lines[-1]):
        explorable = ek.live(
            lambda ax, n, line=line: line(ax).set_ydata(X * n / 4),
            background=lambda ax: lines.extend(ax.plot(X)),
            n=(0, 4),
        )
        assert explorable.set(n=1).frame.picture.markup != explorable.set(n=4).frame.picture.markup
        assert explorable.renderer.figure.axes[0].lines[0].get_ydata().tolist() == X.tolist()
    explorable = ek.live(
        lambda ax, n: ax.plot(n, 0, "o"), background=lambda ax: ax.figure.colorbar(ax.imshow(np.eye(3))), n=(0, 2)
    )
    assert (
        explorable.set(n=0).frame.picture.markup != explorable.set(n=2).frame.picture.markup
        and explorable.error is None
        and explorable.renderer.is_cache_enabled
    )


def test_z_order_and_text_clipping_are_preserved():
    explorable = ek.live(
        lambda ax: (ax.bar(0, 1, color="red"), ax.grid(True, color="lime"), ax.text(0, 1, "x", clip_on=True))
    )
    assert explorable.frame.picture.markup.index("#ff0000") < explorable.frame.picture.markup.index(
        "#00ff00"
    ) and re.search("<svg [^>]*><text[^>]*>x<", explorable.frame.picture.markup)


@pytest.mark.parametrize(("fill", "expected"), [("lightyellow", True), ("navy", True), (("red", 0.3), False)])
def test_text_on_a_solid_fill_needs_a_light_background(fill, expected):
    assert (
        ek.live(lambda ax: (ax.bar(0, 1, color=fill), ax.text(0, 0.5, "x"))).frame.picture.needs_light_background
        == expected
    )


def test_leading_space_in_text_is_preserved():
    frame = ek.live(lambda ax: ax.text(0.5, 0.5, " beside")).frame
    assert ">\N{NO-BREAK SPACE}beside<" in frame.picture.markup
