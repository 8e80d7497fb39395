"""What the answer log stores, and what happens when it cannot."""

import errno
import os
from pathlib import Path

import evalkit as ek
from evalkit.exercises.answer_log import LOG_FILENAME, Answer, AnswerLog
from tests.compatibility.released import HERE
from tests.exercises.helpers import answer_question, get_statuses


def test_a_submitted_option_is_restored_in_a_new_kernel(learner_directory):
    assert ek.quiz("positive").chosen is None
    assert answer_question("positive", False).chosen == ek.quiz("positive").chosen == 0
    AnswerLog(learner_directory).append(Answer("question", "positive", "not yet", "An option that was reworded."))
    assert ek.quiz("positive").chosen is None


def test_a_script_writes_no_log(tmp_path, monkeypatch):
    monkeypatch.delenv("EVALKIT_NO_RECORD")
    monkeypatch.chdir(tmp_path)
    assert ek.check("double", lambda x: 2 * x).status == "correct"
    assert not list(tmp_path.iterdir())


def test_a_truncated_or_newer_line_damages_no_other(learner_directory):
    path = learner_directory / LOG_FILENAME
    path.write_bytes(b'{"format": 9, "status": "correct"}\n[1]\n\xff\n{"format": 1, "kind": "exer')
    ek.check("double", lambda x: 2 * x)
    assert get_statuses(learner_directory) == {"double": "correct"}
    assert path.read_bytes().startswith(b'{"format": 9')


def test_a_released_log_opens():
    assert get_statuses(HERE / "folder-2") == {"double": "correct", "no-mistakes": "not yet"}
    assert AnswerLog(HERE / "folder-2").find_last_answer("question", "no-mistakes").option == "Nowhere."


def test_repeating_an_answer_adds_no_line(learner_directory):
    for _ in range(3):
        ek.check("double", lambda x: 2 * x)
    assert len(AnswerLog(learner_directory).read_answers()) == 1


def test_a_verdict_says_when_it_was_not_recorded(learner_directory, monkeypatch):
    def fail_to_open(*arguments, **options):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    assert "not recorded" not in ek.check("double", lambda x: 3 * x).text
    monkeypatch.setattr(Path, "open", fail_to_open)
    result = ek.check("double", lambda x: 2 * x)
    assert result.status == "correct"
    assert "not recorded" in result.text
    assert os.strerror(errno.ENOSPC) in result.text
