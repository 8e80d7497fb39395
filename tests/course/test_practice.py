import re

import numpy as np
import pytest

import evalkit as ek
from evalkit.course.practice import SKILLS
from evalkit.exercises.answer_log import AnswerLog
from evalkit.widgets import api

from .running import PATHS, run_lesson

GIVEN = set()


def worked():
    return {}


def test_every_skill_has_its_cell():
    code = "".join(cell.source for cell in run_lesson("practice").cells)
    assert re.findall(r'ek\.practice\("(.+?)"\)', code) == list(SKILLS)


@pytest.mark.parametrize("number", [number for number in PATHS if "01" <= number <= "10"])
def test_each_recap_links_to_practice(number):
    assert "(practice.ipynb#" in "".join(cell.source for cell in run_lesson(number).cells).split("## Recap")[1]


def test_mixed_round_favours_a_skill_until_its_recent_answers_are_correct(tmp_path, monkeypatch):
    monkeypatch.delenv("EVALKIT_NO_RECORD")
    monkeypatch.setattr(api, "get_notebook_directory", lambda: tmp_path)

    def compute_recall_fraction():
        practice, topics = ek.practice(), []
        practice._rng = np.random.default_rng(0)  # seed= would also turn off the weighting
        for _ in range(300):
            practice._sample_problem()
            topics.append(practice.topic)
        return topics.count("recall") / len(topics)

    uniform_fraction, seeded_problem = 1 / len(SKILLS), repr(ek.practice(seed=5))
    assert compute_recall_fraction() < 2 * uniform_fraction
    ek.check("share-of-b", 7)
    problem = ek.practice("Recall")
    for status in ("not yet", "correct"):
        problem.handle_request({"status": status})
    assert [answer.status for answer in AnswerLog(tmp_path).read_answers() if answer.kind == "practice"] == ["not yet"]
    assert compute_recall_fraction() > 3.5 * uniform_fraction
    assert repr(ek.practice(seed=5)) == seeded_problem
    for _ in range(3):
        ek.practice("recall").handle_request({"status": "correct"})
    assert compute_recall_fraction() < 2 * uniform_fraction


def test_unknown_topic_error_lists_the_topics():
    with pytest.raises(ValueError, match="mixed, cells"):
        ek.practice("precission")
