"""Output and pyplot figures from `draw` and from other threads."""

import threading

from matplotlib import pyplot

import evalkit as ek


def test_output_is_captured_per_frame(capsys):
    explorable = ek.live(lambda ax, n=1: print("n is", n), n=(0, 3))
    assert (explorable.frame.output, explorable.set(n=2).frame.output, capsys.readouterr().out) == (
        "n is 1\n",
        "n is 2\n",
        "",
    )


def test_figures_and_output_of_other_threads_are_unaffected(capsys):
    def run_cell():
        pyplot.figure("other thread")
        print("other thread")

    def draw(ax):
        thread = threading.Thread(target=run_cell)
        thread.start()
        thread.join()

    explorable = ek.live(draw)
    assert (explorable.error, explorable.frame.output, pyplot.fignum_exists("other thread")) == (None, "", True)
    assert "other thread" in capsys.readouterr().out
    pyplot.close("all")
