import re
from statistics import median

import pytest

import evalkit as ek
from evalkit.course import lesson02
from evalkit.course.exercises import lesson02 as solutions

from .running import run_lesson

GIVEN = {"0.01", "0.10", "0.50", "0.90", "100%", "10%", "1%", "20%", "80%", "95%", "70%", "98%"}


def inbox(prevalence, spam_filter="cautious"):
    """Accuracy and baseline, as the second explorable states them."""
    caption = run_lesson("02").explorables[2].reset().set(prevalence=prevalence, spam_filter=spam_filter).caption
    return tuple(float(number) / 100 for number in re.findall(r"(\d+\.\d)%", caption))


def where_the_cautious_filter_is_ahead():
    steps = run_lesson("02").explorables[2].control_options["prevalence"].values
    return [p for p in steps if lesson02.shares(p, *lesson02.FILTERS["cautious"]).accuracy > max(p, 1 - p)]


def worked():
    ahead = where_the_cautious_filter_is_ahead()
    return {
        "81.1%": ek.Counts(tp=50, fp=15, fn=20, tn=100).accuracy,
        "89.7%": inbox(0.01)[0],
        "99.0%": inbox(0.01)[1],
        "87.0%": inbox(0.1)[0],
        "63.0%": inbox(0.1, "eager")[0],
        "0.15": ahead[0],
        "0.69": ahead[-1],
        "1.25": solutions.break_even_cost(),
        "9%": run_lesson("02").names["screening"].precision,
    }


def test_doing_nothing_beats_the_filter_on_the_ten_and_the_thousand_mails():
    names = run_lesson("02").names
    for size, tn, accuracy, baseline in (("", 4, 0.5, 0.7), ("_1000", 994, 0.995, 0.997)):
        c = ek.confusion_matrix(names[f"actual{size}"], names[f"predicted{size}"]).counts("spam")
        assert c == ek.Counts(tp=1, fp=3, fn=2, tn=tn)
        assert (c.accuracy, solutions.majority_baseline(names[f"actual{size}"])) == (accuracy, baseline)
    assert names["weighted"] == pytest.approx(0.995)


@pytest.mark.parametrize(
    ("tn", "accuracy", "delivered"), [(4, 50.0, 57.1), (34, 87.5, 91.9), (44, 90.0, 93.6), (994, 99.5, 99.7)]
)
def test_easy_mail_raises_accuracy_and_catches_no_more_spam(tn, accuracy, delivered):
    caption = run_lesson("02").explorables[0].set(true_negatives=tn).caption
    assert caption.startswith(f"Accuracy is {accuracy}%")
    assert f"catches 1 of the 3 spam and delivers {delivered}%" in caption


def test_prevalence_decides_which_filter_wins():
    assert inbox(0.5) == inbox(0.5, "eager") == (0.75, 0.5)
    assert (inbox(0.9), inbox(0.9, "eager")) == (inbox(0.1, "eager"), inbox(0.1))
    assert where_the_cautious_filter_is_ahead() == [n / 100 for n in range(15, 70)]


def test_the_areas_of_the_inbox_are_the_four_shares():
    ax, _ = run_lesson("02").explorables[2].reset().set(prevalence=0.2).renderer.figure.axes
    sizes = [patch.get_path().get_extents().size.prod() for patch in ax.patches]
    areas = dict(zip((text.get_text()[:2] for text in ax.texts), sizes, strict=True))
    assert areas == pytest.approx({"TP": 0.12, "FN": 0.08, "TN": 0.72, "FP": 0.08})


def test_a_reader_with_no_kernel_sees_each_finished_picture():
    thousand, lines, crowd = (still for still in run_lesson("02").explorables if not still.controls)
    assert thousand.caption.startswith("Accuracy is 99.5% on 1,000 mails")
    assert [line.get_ydata().tolist() for line in lines.renderer.figure.axes[0].lines[1:]] == [[0.9, 0.6], [0.6, 0.9]]
    assert marks(crowd) == [9, 89, 1, 901] and "9 of its 98 alarms" in crowd.caption


def test_the_faulty_bill_is_told_of_both_faults():
    assert ek.check("mend-cost-per-mail", run_lesson("02").names["cost_per_mail"]).text.startswith("Both faults")


def test_even_training_trades_accuracy_for_balanced_accuracy():
    shown = solutions.thyroid_counts(evenly=True)
    assert (shown.fn, shown.fp, solutions.thyroid_counts(evenly=False).fp) == (3, 65, 9)
    assert shown.balanced_accuracy == pytest.approx(solutions.score_after_even_training())
    for seed in range(10):
        usual, even = (solutions.thyroid_counts(evenly, seed) for evenly in (False, True))
        assert even.accuracy < usual.accuracy and even.balanced_accuracy > usual.balanced_accuracy


def test_the_price_hidden_in_balanced_accuracy():
    start = ek.Counts(tp=1, fp=3, fn=2, tn=994).balanced_accuracy
    miss = start - ek.Counts(tp=0, fp=3, fn=3, tn=994).balanced_accuracy
    false_alarm = start - ek.Counts(tp=1, fp=4, fn=2, tn=993).balanced_accuracy
    assert round(miss / false_alarm) == 332


def test_on_balanced_classes_the_most_accurate_filter_costs_most():
    a, b, none = run_lesson("02").names["filters"].values()
    assert a.prevalence == b.prevalence == none.prevalence == 0.5
    assert a.accuracy > b.accuracy > none.accuracy
    assert a.cost(fp=10, fn=1) > none.cost(fp=10, fn=1) > b.cost(fp=10, fn=1)
    assert a.cost(fp=solutions.break_even_cost(), fn=1) == b.cost(fp=solutions.break_even_cost(), fn=1)


def test_the_screening_example():
    c = run_lesson("02").names["screening"]
    assert c == lesson02.screened(0.01, 0.09) == ek.Counts(tp=9, fp=89, fn=1, tn=901)
    nothing = ek.Counts(tp=0, fp=0, fn=10, tn=990)
    assert c.cost(fp=1, fn=10) < nothing.cost(fp=1, fn=10)
    assert c.cost(fp=1, fn=9) > nothing.cost(fp=1, fn=9)


@pytest.mark.parametrize(
    ("change", "alarms", "ill"), [({}, 98, 9), ({"prevalence": 0.1}, 171, 90), ({"false_alarm_rate": 0.01}, 19, 9)]
)
def test_the_alarms(change, alarms, ill):
    people = run_lesson("02").explorables[4].reset().set(show="only the alarms", **change)
    assert people.caption.startswith(f"{alarms} people test positive, and {ill} of them are ill")
    assert marks(people) == [ill, alarms - ill]


def test_everyone_is_drawn():
    people = run_lesson("02").explorables[4].reset()
    assert marks(people) == [10, 990]
    assert marks(people.set(show="test results")) == [9, 89, 1, 901]


def marks(people):
    """How many people each group shows. The key lies above the first row."""
    return [(line.get_ydata() >= 0).sum() for line in people.renderer.figure.axes[0].lines]


def test_the_thyroid_split_on_the_page():
    baseline, logistic = (cm.counts("hypothyroid") for cm in run_lesson("02").names["matrices"].values())
    assert (baseline.tp, logistic.fn, logistic.tp + logistic.fn) == (0, 22, 75)


def test_accuracy_hides_missed_patients_on_other_splits():
    data = run_lesson("02").names["thyroid"]
    missed = []
    for seed in range(30):
        train, test = ek.holdout(data.y, test_size=0.5, seed=seed)
        answers = ek.models.LogisticRegression().fit(data.X[train], data.y[train]).predict(data.X[test])
        c = ek.confusion_matrix(data.y[test], answers).counts("hypothyroid")
        assert 0.02 < c.accuracy - (1 - c.prevalence) < 0.05
        assert 0.5 < c.recall < c.accuracy - 0.15
        missed.append(c.fn)
    shown = run_lesson("02").names["matrices"]["logistic"].counts("hypothyroid")
    assert abs(shown.fn - median(missed)) <= 1, "the split on the page is a typical one"


def test_the_scikit_learn_call_agrees():
    lesson = run_lesson("02")
    baseline = lesson.names["matrices"]["baseline"].counts("hypothyroid")
    assert lesson.cells[-2].outputs[0].text.split()[1::3] == [
        f"{baseline.accuracy:.1%}",
        f"{baseline.balanced_accuracy:.1%}",
    ]
