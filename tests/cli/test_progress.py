"""`evalkit progress` for a class."""

import csv
import io
import shutil
import subprocess

import openpyxl
import pytest

import evalkit as ek
from evalkit.cli.main import main
from tests.course.running import PATHS
from tests.exercises.helpers import answer_question, create_learner_directory  # noqa: F401


def read_csv_rows(capsys, *directories):
    assert main(["progress", *map(str, directories), "--csv"]) == 0
    return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))


def test_a_class_summary_lists_the_commonest_errors(learner_directory, tmp_path, capsys):
    ek.check("missed-patients", 4)
    answer_question("positive", False)
    shutil.copytree(learner_directory, tmp_path / "=1+1")
    ek.check("missed-patients", 1)
    ek.check("share-of-b", 7)
    (learner_directory / "02-accuracy-pitfalls.ipynb").write_text("{")
    directories = [str(tmp_path / name) for name in ("=1+1", "mine", "absent")]

    assert main(["progress", *directories]) == 0
    stdout, stderr = capsys.readouterr()
    lines = [" ".join(line.split()) for line in stdout.splitlines()]
    commonest = lines.index("01-confusion-matrix missed-patients 2 of 2")
    assert commonest < lines.index("01-confusion-matrix share-of-b 1 of 1")
    assert "01-confusion-matrix positive A true positive. 2 of 2" in lines
    assert "not proof" in stdout
    assert "02-accuracy-pitfalls.ipynb is damaged" in stderr
    assert "absent" in stderr

    rows = read_csv_rows(capsys, *directories)
    assert list(rows[0]) == ["learner", "lesson", "kind", "name", "status"]
    statuses = {row["learner"]: row["status"] for row in rows if row["name"] == "missed-patients"}
    assert statuses == {"'=1+1": "not yet", "mine": "correct"}


def create_class(root, names, subdirectory=""):
    for name in names:
        (root / name / subdirectory).mkdir(parents=True)
        shutil.copy(PATHS["00"], root / name / subdirectory)


def test_directories_of_one_name_are_distinguished(tmp_path, capsys):
    create_class(tmp_path, "ab", "my-lessons")
    for directories in (tmp_path.glob("*/my-lessons"), tmp_path.iterdir(), [tmp_path]):
        assert {row["learner"] for row in read_csv_rows(capsys, *directories)} == {"a", "b"}


@pytest.mark.parametrize("extra_filename", ["Untitled.ipynb", "marking.ipynb", PATHS["00"].name])
def test_an_extra_notebook_hides_no_learner(tmp_path, capsys, extra_filename):
    create_class(tmp_path, "ab")
    shutil.copy(PATHS["00"], tmp_path / extra_filename)
    assert {row["learner"] for row in read_csv_rows(capsys, tmp_path)} == {"a", "b"}


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
@pytest.mark.parametrize("separators", ["44", "59", "44/59"], ids=["comma", "semicolon", "both"])
def test_names_stay_text_in_libreoffice(tmp_path, capsys, separators):
    create_class(tmp_path / "class", ["a;=1+1;b", "007123", "=2+2", "1e5", 'c",=3+3'])
    assert main(["progress", str(tmp_path / "class"), "--csv"]) == 0
    (tmp_path / "class.csv").write_text(capsys.readouterr().out, encoding="utf-8")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", f"--infilter=CSV:{separators},34,76", "--convert-to", "xlsx"]
    subprocess.run([*command, "class.csv"], cwd=tmp_path, check=True, capture_output=True)
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "class.xlsx").active for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    assert any("007123" in cell.value for cell in cells)
