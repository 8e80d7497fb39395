"""Widgets from abbreviations, and their initial values."""

import ipywidgets as widgets
import pytest

import evalkit as ek


@pytest.mark.parametrize(
    ("shorthand", "default"),
    [
        ((0, 1), 0.5),
        ((0, 1), 0.25),
        ((0.0, 1.0, 0.1), 0.25),
        ((0, 9, 3), 4),
        (False, True),
        ("a", "b"),
        ((0, 10**9), 7),
    ],
)
def test_a_control_starts_at_the_default(shorthand, default):
    assert ek.live(lambda ax, t=default: repr(t), t=shorthand).caption == repr(default)


def test_shorthands_defaults_and_reset():
    def draw(ax, fraction=0.3, count=2, word="b", on=True, data=None):
        return f"{fraction!r} {count} {word} {on} {data} {len(ax)}"

    explorable = ek.live(
        draw, panels=2, fraction=(0.0, 1.0, 0.1), count=(1, 5), word=["a", "b"], on=True, data=widgets.fixed(7)
    )
    assert explorable.caption == "0.3 2 b True 7 2"
    explorable.controls["fraction"].value = 0.1 * 7
    assert explorable.caption == "0.7 2 b True 7 2"
    assert explorable.set(count=5, word="a", on=False).reset().caption == "0.3 2 b True 7 2"
    with pytest.raises(ValueError, match="one argument for each control"):
        ek.live(draw, unknown=(0, 1))
