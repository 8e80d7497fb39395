import itertools
import re
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, confusion_matrix
from sklearn.model_selection import (
    KFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
    train_test_split,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

import evalkit as ek
from evalkit.course import project
from evalkit.course.exercises import project as replies

from .running import run_lesson

GIVEN = {"0.5", "0.01", "0.02"}


@cache
def spam_filter():
    job = project.whole_job(run_lesson("project").names["mail"])
    return job, project.final_counts(job["model"], job["threshold"], job["train"], job["test"])


def worked():
    names, (job, c) = run_lesson("project").names, spam_filter()
    low, high = ek.wilson_interval(c.fp, c.fp + c.tn)
    return {
        "95%": 1 - names["train"]["label"].mean(),
        "1.09": 20 * names["train"]["label"].mean(),
        "0.03": 20 / len(names["test"]),
        "0.78": job["threshold"],
        "2.2%": c.fpr,
        "1.3%": low,
        "3.7%": high,
        "0.14": job["test_cost"],
        "0.40": c.prevalence,
    }


def test_the_counts_and_winners_in_the_prose():
    names, (job, c) = run_lesson("project").names, spam_filter()
    assert names["winner"] == "regression"
    assert names["test"]["label"].sum() == 35
    assert names["counts"].recall < project.held_out_sweep(names["model"], names["train"]).at(names["threshold"]).recall
    assert (c.total, c.fp, c.fp + c.tn, c.tp, c.tp + c.fn) == (1053, 14, 633, 343, 420)
    assert job["model"][0].func is np.log1p


def parts(table):
    return table.iloc[:, :-1].to_numpy(), table["label"].to_numpy()


def split_by_groups(table):
    groups = table.groupby(list(table.columns)).ngroup()
    train, test = next(StratifiedGroupKFold(4).split(table, table["label"], groups))
    return table.iloc[train], table.iloc[test]


def split_with_pandas(table):
    table.drop_duplicates(list(table.columns[:-1]), inplace=True, ignore_index=True)
    test = table.groupby("label").sample(frac=0.2, random_state=7)
    return table.drop(test.index).reset_index(drop=True), test.reset_index(drop=True)


def compare_by_hand(classifiers, train):
    (X, y), means = parts(train), {}
    for name, classifier in classifiers.items():
        scores = np.zeros(len(y))
        for rest, fold in KFold(10).split(X):
            scaler = RobustScaler().fit(X[rest])
            scores[fold] = classifier.fit(scaler.transform(X[rest]), y[rest]).predict_proba(scaler.transform(X[fold]))[
                :, 1
            ]
        means[name] = average_precision_score(y, scores)
    return means


def compare_in_parallel(classifiers, train):
    pipelines = {name: make_pipeline(MinMaxScaler(), classifier) for name, classifier in classifiers.items()}
    options = {"cv": 3, "scoring": "average_precision", "n_jobs": 2}
    return {name: cross_val_score(pipeline, *parts(train), **options).mean() for name, pipeline in pipelines.items()}


def threshold_on_a_coarse_grid(model, train, fp_cost, fn_cost):
    X, y = parts(train)
    scores = cross_val_predict(model, X, y, cv=3, method="predict_proba")[:, 1]
    return min(np.arange(11) / 10, key=lambda at: np.where(scores > at, fp_cost * (1 - y), fn_cost * y).sum())


def threshold_on_a_validation_set(model, train, fp_cost, fn_cost):
    rest, held_out = train_test_split(train, stratify=train["label"], random_state=1)
    X, y = parts(held_out)
    scores = model.fit(*parts(rest)).predict_proba(X)[:, 1]
    return ek.sweep(y, scores, positive=1).threshold_for_cost(fp=fp_cost, fn=fn_cost)


def counts_of_a_clone(model, threshold, train, test):
    X, y = parts(test)
    tn, fp, fn, tp = confusion_matrix(y, clone(model).fit(*parts(train)).predict_proba(X)[:, 1] >= threshold).ravel()
    return ek.Counts(tp=tp, fp=fp, fn=fn, tn=tn)


def claim_in_percentages(c, fp_cost, fn_cost):
    low, high = ek.wilson_interval(c.tp, c.tp + c.fn)
    cost, baseline = c.cost(fp=fp_cost, fn=fn_cost) / c.total, min(fn_cost * c.prevalence, fp_cost * (1 - c.prevalence))
    return (
        f"{c.tp}/{c.tp + c.fn} = {c.recall:.0%} ({low:.1%}-{high:.1%}), n={c.total}. {cost:.3f} beats {baseline:.3f}."
    )


def job_with(split, *classifiers, tune_on_test=False):
    def whole_job(table):
        train, test = split(table)
        (X, y), tried = parts(train), []
        for classifier in classifiers:
            model = make_pipeline(StandardScaler(), clone(classifier))
            scores = cross_val_predict(model, X, y, cv=StratifiedKFold(3), method="predict_proba")[:, 1]
            sweep = ek.sweep(y, scores, positive=1)
            threshold = sweep.threshold_for_cost(fp=5, fn=1)
            tried.append((sweep.at(threshold).cost(fp=5, fn=1) / len(y), model, threshold))
        expected, model, threshold = min(tried, key=lambda trial: trial[0])
        sweep = ek.sweep(test["label"], model.fit(X, y).predict_proba(parts(test)[0])[:, 1], positive=1)
        if tune_on_test:
            threshold = sweep.threshold_for_cost(fp=5, fn=1)
        cost = sweep.at(threshold).cost(fp=5, fn=1) / len(test)
        return dict(zip(replies.PARTS, (train, test, model, threshold, expected, cost), strict=True))

    return whole_job


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("split", split_by_groups),
        ("split", split_with_pandas),
        ("compare", compare_by_hand),
        ("compare", compare_in_parallel),
        ("threshold", threshold_on_a_coarse_grid),
        ("threshold", threshold_on_a_validation_set),
        ("test-once", counts_of_a_clone),
        ("claim", claim_in_percentages),
        ("whole-job", job_with(split_by_groups, LogisticRegression(), KNeighborsClassifier(15))),
        ("whole-job", job_with(split_with_pandas, GaussianNB(), RandomForestClassifier(15, random_state=0))),
    ],
)
def test_other_sound_answers_pass(name, answer):
    verdict = ek.check(f"project-{name}", answer)
    assert verdict.status == "correct", verdict.text


@pytest.mark.parametrize("split", [split_by_groups, split_with_pandas])
def test_tuning_on_the_test_set_is_caught_whatever_the_split(split):
    verdict = ek.check("project-whole-job", job_with(split, LogisticRegression(), tune_on_test=True))
    assert verdict.text.startswith(replies.TEST_CHOSE_THRESHOLD)


CLASSIFIERS = {
    "regression": LogisticRegression(),
    "regularized": LogisticRegression(C=0.3),
    "neighbours": KNeighborsClassifier(15),
    "bayes": GaussianNB(),
}


@pytest.mark.parametrize("split", [project.split, split_by_groups, split_with_pandas])
@pytest.mark.parametrize("pair", list(itertools.combinations(CLASSIFIERS, 2)), ids="-".join)
def test_model_selection_by_test_cost_is_named(split, pair):
    def whole_job(table):
        return min((job_with(split, CLASSIFIERS[name])(table) for name in pair), key=lambda job: job["test_cost"])

    assert ek.check("project-whole-job", whole_job).text.startswith(replies.TEST_CHOSE_MODEL)


@pytest.mark.parametrize("template", ["{}-{}%", "{}\u2013{} %", "{} to {} percent", "between {} and {}%", "[{}, {}]%"])
def test_claim_accepts_one_percent_sign_for_both_interval_ends(template):
    def claim(c, fp_cost, fn_cost):
        interval = template.format(*(round(100 * end) for end in ek.wilson_interval(c.tp, c.tp + c.fn)))
        return re.sub(r"\(.*\)", interval, project.claim(c, fp_cost, fn_cost))

    assert ek.check("project-claim", claim).status == "correct"


@pytest.mark.parametrize("rule", ["nobody", "everybody"])
def test_claim_rejects_a_fixed_baseline_rule(rule):
    def claim(c, fp_cost, fn_cost):
        baseline = fn_cost * c.prevalence if rule == "nobody" else fp_cost * (1 - c.prevalence)
        return re.sub(r"against \S+", f"against {baseline:.2f}", project.claim(c, fp_cost, fn_cost))

    assert ek.check("project-claim", claim).text.startswith(replies.CHEAPER_BASELINE)


@pytest.mark.parametrize("grid", [np.arange(101) / 100, np.arange(1, 100) / 100], ids=["closed", "open"])
@pytest.mark.parametrize("method", ["predict", "predict_proba"])
def test_threshold_names_hard_labels_and_the_wrong_column(method, grid):
    def choose_threshold(model, train, fp_cost, fn_cost):
        X, y = parts(train)
        scores = cross_val_predict(model, X, y, method=method).reshape(len(y), -1)[:, 0]
        return min(grid, key=lambda threshold: np.where(scores >= threshold, fp_cost * (1 - y), fn_cost * y).sum())

    expected = replies.HARD_LABELS if method == "predict" else replies.WRONG_COLUMN
    assert ek.check("project-threshold", choose_threshold).text.startswith(expected)


def test_an_unseeded_model_is_not_taken_for_a_leak():
    verdict = ek.check("project-whole-job", job_with(project.split, RandomForestClassifier(5)))
    assert verdict.text.startswith(replies.UNSEEDED)


def test_an_answer_cannot_spoil_the_checker_for_the_next():
    ek.check("project-split", lambda table: table.drop(columns="TSH", inplace=True))
    assert "TSH" in replies._read("thyroid", "hypothyroid")


def test_loading_the_exercises_imports_neither_pandas_nor_sklearn():
    code = (
        "import sys, evalkit as ek\n"
        "from evalkit.widgets.api import iterate_course_items\n"
        "list(iterate_course_items(ek.Exercise))\n"
        "print(sorted({'pandas', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_a_draw_function_may_have_an_undefined_annotation():
    def draw(ax: Axes, n=1):  # noqa: F821
        return f"n is {n}"

    assert ek.live(draw, n=(1, 3)).caption == "n is 1"
