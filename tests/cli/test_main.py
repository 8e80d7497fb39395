"""The commands never harm what a user has written."""

from importlib.metadata import files

import pytest

from evalkit.cli import lab
from evalkit.cli.main import main
from tests.course.running import NOTEBOOKS


def test_lab_copies_a_deleted_lesson_only_with_restore(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["lab", "--copy-only"]) == 0
    manifest, edited, deleted, *_ = sorted((tmp_path / "my-lessons").iterdir())
    assert manifest.name == ".evalkit-course.json"
    content = deleted.read_bytes()
    edited.write_text("my answers")
    deleted.unlink()
    capsys.readouterr()
    for arguments in (["lab", "--copy-only"], ["update"]):
        assert main(arguments) == 0
        assert not deleted.exists() and deleted.name in capsys.readouterr().out
    assert main(["lab", "--restore", "my-lessons", "--copy-only"]) == 0
    assert edited.read_text() == "my answers"
    assert deleted.read_bytes() == content
    assert len(list(edited.parent.glob("*.ipynb"))) == len(NOTEBOOKS)


@pytest.mark.parametrize(
    ("arguments", "directory", "server_options"),
    [
        ("--port 9000", "my-lessons", "--port 9000"),
        ("--no-browser mine --port=9000", "mine", "--no-browser --port=9000"),
        ("--ip 127.0.0.1 mine", "mine", "--ip 127.0.0.1"),
    ],
)
def test_other_options_go_to_jupyterlab(arguments, directory, server_options, monkeypatch):
    received = {}
    monkeypatch.setattr(lab, "run", received.update)
    main(["lab", *arguments.split()])
    assert (str(received["directory"]), received["server_options"]) == (directory, server_options.split())


def test_installing_changes_no_setting_of_jupyters():
    assert not [path for path in files("evalkit-lessons") if "jupyter" in path.parts]


def test_the_version_is_the_changelogs_newest(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    name, version = capsys.readouterr().out.split()
    changelog = (NOTEBOOKS[0].parents[1] / "CHANGELOG.md").read_text(encoding="utf-8")
    assert (name, version) == ("evalkit", changelog.split("\n## ")[1].split()[0])
