import re

import numpy as np
import pytest
from sklearn.neighbors import NearestCentroid

import evalkit as ek
from evalkit.course import lesson04
from evalkit.course.exercises.lesson04 import EXERCISES

from .running import run_lesson

GIVEN = {"0.9"}


def worked():
    return {}


def printed():
    return "".join(output.get("text", "") for cell in run_lesson("04").cells for output in cell.get("outputs", []))


def numbers(pattern, explorable, **settings):
    return [float(number) for number in re.findall(pattern, explorable.set(**settings).caption)]


def test_the_neighbour_slider():
    vote = run_lesson("04").explorables[0]
    (train_many, test_many), (train_one, test_one) = (numbers(r"([\d.]+)%", vote, neighbours=k) for k in (99, 1))
    assert train_many < train_one == 100
    assert test_one < test_many - 3


def test_one_neighbour_memorises_whatever_the_seed():
    for seed in range(20):
        X, y = ek.simulate.clouds(1200, separation=1.6, seed=seed)
        one, many = (ek.models.NearestNeighbors(k).fit(X[:200], y[:200]).predict(X) == y for k in (1, 99))
        assert one[:200].all()
        assert one[200:].mean() < many[200:].mean()


def test_the_memoriser_errs_only_on_identical_mails_with_opposite_labels():
    names = run_lesson("04").names
    X, y = names["mail"].X[names["seen"]], names["mail"].y[names["seen"]]
    wrong = X[names["memoriser"].predict(X) != y]
    assert {len(set(y[(row == X).all(axis=1)])) for row in wrong} == {2}


def test_the_luck_of_one_split_is_typical():
    mail, model, spreads = run_lesson("04").names["mail"], ek.models.LogisticRegression(), []
    for seed in range(15):
        _, labelled = ek.holdout(mail.y, 100 / len(mail.y), seed=seed)
        X, y = mail.X[labelled], mail.y[labelled]
        splits = [ek.holdout(y, 0.1, seed=split) for split in range(len(run_lesson("04").names["tries"]))]
        spreads.append(np.ptp([np.sum(model.fit(X[a], y[a]).predict(X[b]) == y[b]) for a, b in splits]))
    assert min(spreads) >= 2
    assert spreads[0] == np.median(spreads)


def test_the_fold_diagram():
    diagram = run_lesson("04").explorables[2]
    tallies = {
        method: [numbers(r": (\d+)", diagram, method=method, splits_made=10, seed=seed) for seed in range(20)]
        for method in lesson04.METHODS
    }
    assert tallies["10-fold"] == [[0, 100, 0]] * 20
    never, _, repeated = np.transpose(tallies["random splits"])
    assert never.mean() == pytest.approx(35, abs=2)
    assert repeated.min() > 15
    assert not np.array_equal(*(lesson04.ten_test_sets("10-fold", seed) for seed in (0, 1)))


def test_ten_random_splits_leave_a_third_untested():
    tested = [len(np.unique(lesson04.ten_test_sets("random splits", seed))) for seed in range(400)]
    assert 1 - np.mean(tested) / 100 == pytest.approx(0.349, abs=0.005)
    assert "untested: 34.9%" in printed()


def test_random_splits_are_fair_but_noisier():
    off = {"10-fold": [], "random splits": []}
    for seed in range(10):
        studies = lesson04.Studies(seed=seed)
        for method, gaps in off.items():
            splits = [(np.setdiff1d(range(100), test), test) for test in lesson04.ten_test_sets(method, seed)]
            gaps.append(studies.estimates(splits) - studies.truths())
    assert np.mean(off["random splits"]) == pytest.approx(0, abs=0.01)
    assert np.all(np.std(off["random splits"], axis=1) > np.std(off["10-fold"], axis=1))


def test_the_studies_agree_with_scikit_learn_and_with_fresh_data():
    studies = lesson04.Studies(count=3)
    folds = ek.kfold(studies.y, 3)
    new_X, new_y = ek.simulate.clouds(100_000, features=studies.FEATURES, separation=studies.SEPARATION, seed=1)
    for X, estimate, truth in zip(studies.X, studies.estimates(folds), studies.truths(), strict=True):
        assert estimate == pytest.approx(ek.cross_validate(NearestCentroid(), X, studies.y, folds).pooled(ek.accuracy))
        assert truth == pytest.approx(NearestCentroid().fit(X, studies.y).score(new_X, new_y), abs=0.004)


def test_the_estimates_at_the_settings_named():
    picture = run_lesson("04").explorables[4]
    held_out, ten = numbers(r"([\d.]+) points", picture, test_rows=10, folds=10)
    assert round(held_out / ten) == 3
    half, leave_one_out = numbers(r"([\d.]+) points", picture, test_rows=50, folds=100)
    assert half > ten == pytest.approx(leave_one_out, rel=0.1)
    truth, gloomy, two = numbers(r"([\d.]+)%", picture, test_rows=90, folds=2)
    assert gloomy + 5 < two < truth - 1


@pytest.mark.parametrize("seed", range(8))
def test_the_estimates_whatever_the_seed(seed):
    studies = lesson04.Studies(seed=seed)
    truth = studies.truths()
    folded = {k: studies.estimates(ek.kfold(studies.y, k)) - truth for k in (2, 10, 100)}
    held_out = {n: studies.estimates([ek.holdout(studies.y, n / 100)]) - truth for n in range(10, 91, 10)}
    assert 2.4 < np.abs(held_out[10]).mean() / np.abs(folded[10]).mean() < 3.8
    assert min(np.abs(off).mean() for off in held_out.values()) > np.abs(folded[10]).mean()
    assert 0.7 < folded[100].std() / folded[2].std() < 1
    assert folded[100].std() == pytest.approx(folded[10].std(), rel=0.1)
    assert folded[2].mean() < -0.01 < folded[10].mean() < 0.01
    assert held_out[90].mean() < -0.08


def test_row_order_matters():
    mail = run_lesson("04").names["mail"]
    assert set(mail.y[:1813]) == {"spam"} and set(mail.y[1813:]) == {"not spam"}
    assert "In file order: accuracy 75.7%, spam in each fold [1534, 279, 0]" in printed()
    for seed in range(3):
        folds = ek.kfold(mail.y, 3, seed=seed, stratify=False)
        assert ek.cross_validate(ek.models.LogisticRegression(), mail.X, mail.y, folds).pooled(ek.accuracy) > 0.9


def test_one_class_to_a_fold_scores_zero():
    animals = np.repeat(["cat", "dog", "fox"], 100)
    folds = ek.kfold(animals, 3, shuffle=False, stratify=False)
    assert ek.cross_validate(ek.models.NearestNeighbors(), np.arange(300), animals, folds).pooled(ek.accuracy) == 0


def test_forman_and_scholz():
    names = run_lesson("04").names
    folds = [
        ek.Counts(tp=tp, fp=fp, fn=fn, tn=0) for tp, fp, fn in zip(*map(names.get, ("tp", "fp", "fn")), strict=True)
    ]
    assert [(c.tp + c.fn, c.tp, c.fp) for c in folds] == [(3, 3, 0), (4, 4, 1), (4, 4, 13), (4, 3, 5)]
    mean_f1, precision, recall = np.mean([(c.f1, c.precision, c.recall) for c in folds], axis=0)
    three = [f"{f1:.4f}" for f1 in (mean_f1, 2 / (1 / precision + 1 / recall), sum(folds).f1)]
    assert three == ["0.6925", "0.7336", "0.5833"] == re.findall(r"\d\.\d{4}", printed())


def test_the_best_fold_was_lucky_whichever_mails_are_drawn():
    mail, model, runs = run_lesson("04").names["mail"], ek.models.LogisticRegression(), []
    for seed in range(20):
        new, labelled = ek.holdout(mail.y, 100 / len(mail.y), seed=seed)
        X, y, folds = mail.X[labelled], mail.y[labelled], ek.kfold(mail.y[labelled], seed=seed)
        cv = ek.cross_validate(model, X, y, folds)
        own = cv.per_fold(ek.accuracy)
        assert own.mean() == pytest.approx(cv.pooled(ek.accuracy))
        trained_on = [folds[own.argmax()][0], folds[own.argmin()][0], np.arange(100)]
        later = [np.mean(model.fit(X[rows], y[rows]).predict(mail.X[new]) == mail.y[new]) for rows in trained_on]
        f1_gap = cv.per_fold(ek.f1, positive="spam").mean() - cv.pooled(ek.f1, positive="spam")
        runs.append([np.ptp(own), own.mean(), *later, f1_gap])
    spread, estimate, best, worst, final, f1_gap = np.transpose(runs)
    assert np.median(spread) > 0.25
    assert np.median(np.abs(best - worst)) < 0.02
    assert final.mean() > best.mean()
    assert 0.01 < np.abs(estimate - final).mean() < 0.05
    assert np.median(np.abs(f1_gap)) < 0.02


def test_the_scikit_learn_call_runs():
    names = run_lesson("04").names
    assert names["mean_accuracy"] == pytest.approx(names["cv"].pooled(ek.accuracy), abs=0.06)


def test_the_stills_are_the_settings_that_the_text_names():
    shown = run_lesson("04").explorables
    settings = [{"neighbours": 1}, {"method": "random splits", "splits_made": 10, "seed": 19}, {"folds": 10}]
    for moving, still, values in zip(shown[::2], shown[1::2], settings, strict=True):
        assert still.caption == moving.reset().set(**values).caption


def test_the_map_counts_the_mistakes_behind_the_training_accuracy():
    vote = run_lesson("04").explorables[0]
    for k in (1, 15, 99):
        accuracy, _ = numbers(r"([\d.]+)%", vote, neighbours=k)
        counts = {text.get_text()[:2]: int(text.get_text().split()[1]) for text in vote.renderer.figure.axes[0].texts}
        assert (counts["TP"] + counts["TN"], sum(counts.values())) == (2 * accuracy, 200)


def test_each_pile_is_as_high_as_its_count():
    ax = run_lesson("04").explorables[4].reset().renderer.figure.axes[0]
    counts = [int(text.get_text()) for text in ax.texts if text.get_text().isdigit()]
    heights = (ax.lines[-2].get_ydata()[1::3] - 1) * lesson04.FULL_PILE
    assert sum(counts) == 200
    assert np.nanmax(ax.lines[0].get_ydata()) < ax.get_ylim()[1]
    assert heights == pytest.approx(np.maximum(counts, 0.02 * lesson04.FULL_PILE))


@pytest.mark.parametrize(
    "is_undefined", [lambda tp, fp: not tp or not fp, lambda tp, fp: not tp, lambda tp, fp: not fp]
)
def test_pooled_precision_is_undefined_only_when_both_sums_are_zero(is_undefined):
    def answer(tps, fps):
        return float("nan") if is_undefined(sum(tps), sum(fps)) else sum(tps) / (sum(tps) + sum(fps))

    assert ek.check("pooled-precision", answer).status == "not yet"


@pytest.mark.parametrize(
    "pick",
    [
        lambda gaps: np.argsort(gaps)[1],
        lambda gaps: gaps.index(sorted(gaps)[1]),
        lambda gaps: sorted(range(len(gaps)), key=lambda row: (gaps[row], -row))[1],
    ],
)
def test_leave_one_out_may_not_take_the_second_of_the_sorted_distances(pick):
    def answer(lengths, labels):
        return np.mean([labels[pick([abs(other - own) for other in lengths])] for own in lengths] == np.array(labels))

    assert ek.check("leave-one-out", answer).status == "not yet"


def test_no_generated_mail_has_two_closest():
    rng = np.random.default_rng(0)
    for _ in range(300):
        lengths, _ = EXERCISES["leave-one-out"].generate(rng)
        for row, own in enumerate(lengths):
            gaps = np.abs(np.delete(lengths, row) - own)
            assert np.sum(gaps == gaps.min()) == 1


def test_the_faulty_loop_is_told_that_it_remembers():
    assert "remembers" in ek.check("mend-cross-validation", run_lesson("04").names["cross_validated"]).text
