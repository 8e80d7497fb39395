"""The `evalkit report` command."""

import datetime
import html
import json
import re
import subprocess
import sys

import pytest

from evalkit.cli.main import main


@pytest.fixture
def csv_path(tmp_path):
    (tmp_path / "p.csv").write_text("sick;guess;risk\nTRUE;1;0,9\nFALSE;1;0,6\nFALSE;0;0,2\n")
    return str(tmp_path / "p.csv")


def test_command_prints_json_and_writes_html(csv_path, tmp_path, capsys):
    arguments = [
        "report",
        csv_path,
        "--actual",
        "sick",
        "--score",
        "risk",
        "--positive",
        "TRUE",
        "--html",
        f"{tmp_path}/r.html",
    ]
    assert main([*arguments, "--json"]) == 0
    numbers = json.loads(capsys.readouterr().out)
    assert (numbers["matrix"], numbers["metrics"]["roc_auc"]["value"]) == ([[1, 1], [0, 1]], 1)
    assert main(arguments) == 0, "an earlier report may be replaced"
    assert "precision          0.500" in capsys.readouterr().out
    assert (tmp_path / "r.html").read_text().count("<img") == 3
    assert f"p.csv, <time>{datetime.date.today()}" in (tmp_path / "r.html").read_text()
    assert main([*arguments, "--json", "--threshold", "0.7"]) == 0
    assert json.loads(capsys.readouterr().out)["matrix"] == [[2, 0], [0, 1]]


@pytest.mark.parametrize(
    ("flag", "role"),
    [(f"--{role.replace('_', '-')}", role) for role in ("group", "weight", "subgroup", "fp_cost", "fn_cost")],
)
def test_flag_assigns_role(tmp_path, capsys, flag, role):
    path = tmp_path / "p.csv"
    path.write_text("actual,predicted,extra\n1,1,1\n1,0,1\n0,0,2\n0,1,2\n0,0,3\n")
    assert main(["report", str(path), "--json", "--fp-cost", "1", "--fn-cost", "2.5", flag, "extra"]) == 0
    assert json.loads(capsys.readouterr().out)["columns"][role] == "extra"


def test_split_flag_reports_test_rows_first(tmp_path, capsys):
    path = tmp_path / "p.csv"
    path.write_text("phase,actual,predicted\ntrain,1,1\ntrain,0,0\ntest,1,0\ntest,0,0\n")
    assert main(["report", str(path), "--json", "--split", "phase"]) == 0
    models = json.loads(capsys.readouterr().out)["models"]
    accuracies = [(name, model["metrics"]["accuracy"]["value"]) for name, model in models.items()]
    assert accuracies == [("test", 0.5), ("train", 1)]


@pytest.mark.parametrize("predicted_names", ["pred_tree,other", "pred_tree,pred_knn"])
def test_every_format_lists_roles_and_unused_columns(tmp_path, capsys, predicted_names):
    path = tmp_path / "p.csv"
    path.write_text(f"gold,{predicted_names},remark\n1,1,0,x\n0,1,1,y\n0,0,0,z\n")
    assert main(["report", str(path), "--html", str(tmp_path / "r.html")]) == 0
    for text in (capsys.readouterr().out, html.unescape((tmp_path / "r.html").read_text())):
        assert re.search(r"actual\s+from\s+'gold'.*?Unused\s+columns:[^.]*'remark'", text, re.DOTALL)
    assert main(["report", str(path), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    report = report.get("models", {}).get("pred_tree", report)
    assert report["columns"] == {"actual": "gold", "predicted": "pred_tree"}
    assert "remark" in report["unused_columns"]


def test_failed_write_keeps_existing_report(csv_path, tmp_path):
    resource = pytest.importorskip("resource")
    arguments = ["report", csv_path, "--actual", "sick", "--html", str(tmp_path / "r.html")]
    assert main(arguments) == 0
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    process = subprocess.run(
        [sys.executable, "-B", "-m", "evalkit", *arguments],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
    )
    assert process.returncode == 1 and "r.html: File too large" in process.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["FILE"], "--actual"),
        (["FILE", "--actual", "sick", "--positive", "yes"], "--positive 'yes' is not one of the labels"),
        (["FILE", "--actual", "sick", "--html", "FILE"], "is not an earlier report"),
        (["absent.csv"], "absent.csv: No such file"),
        (["."], "is a directory"),
        ([sys.executable], "neither text nor"),
    ],
)
def test_error_prints_one_line_and_exits_with_failure(csv_path, arguments, message):
    arguments = [csv_path if word == "FILE" else word for word in arguments]
    process = subprocess.run([sys.executable, "-m", "evalkit", "report", *arguments], capture_output=True, text=True)
    assert (process.returncode, process.stdout, process.stderr.count("\n")) == (1, "", 1)
    assert message in process.stderr
