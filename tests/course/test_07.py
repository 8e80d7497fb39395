import re

import numpy as np
import pytest
from scipy.stats import binom, binomtest, norm

import evalkit as ek
from evalkit.course import lesson07
from evalkit.course.exercises import lesson07 as solutions
from evalkit.stats import bootstrap, intervals

from .running import run_lesson

LEVELS_AND_SETTINGS = {"80%", "95%", "99%", "0.05", "0.90", "1.00"}
PREMISES = {"90%", "0.9", "0.8", "0.95", "0.02", "5%", "91%", "0.82"}
GIVEN = LEVELS_AND_SETTINGS | PREMISES


def p_value(only_a, only_b):
    a_right = np.arange(only_a + only_b) < only_a
    return ek.mcnemar(np.ones_like(a_right), a_right, ~a_right).p_value


def worked():
    return {
        "1.96": norm.ppf(0.975),
        "16%": ek.wilson_interval(0, 20).high,
        "0.7": imagined_cases()[0][0, 1],
        "0.5": max(np.arange(1, 100) / 100, key=lambda accuracy: solutions.cases_needed(accuracy, 0.01)),
        "0.0063": p_value(11, 1),
        "0.1539": p_value(25, 15),
        "0.58": p_value(17, 13),
        "58%": p_value(17, 13),
        "78%": 0.8 - solutions.error_of_400(),
        "82%": 0.8 + solutions.error_of_400(),
        "0.80": 0.82 - 0.02,
        "0.84": 0.82 + 0.02,
    }


def imagined_cases():
    """The pseudo-counts that the bootstrap adds to a binary matrix: for the low end, and for the high end."""
    table, sources = np.array([[8, 2], [3, 7]]), []
    draw_resamples = bootstrap._draw_resamples
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bootstrap, "_draw_resamples", lambda *args: sources.append(args[0]) or draw_resamples(*args))
        ek.bootstrap_interval(ek.accuracy, *np.repeat(list(np.ndindex(2, 2)), table.ravel(), axis=0).T)
    return [source[:, :2] - table for source in sources]


def numbers(explorable, **settings):
    caption = explorable.reset().set(**settings).caption.replace(",", "")
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", caption)]


def test_the_published_examples():
    cells = run_lesson("07").cells
    shown = "".join(output.get("text", "") for cell in cells for output in cell.get("outputs", []))
    for right, n, ends in [(81, 263, "0.2553 to 0.3662"), (0, 20, "0.0000 to 0.1611")]:
        assert "{:.4f} to {:.4f}".format(*ek.wilson_interval(right, n)) == ends
        assert f"{right} of {n}: {ends}" in shown
    for only_a, only_b, p in [(11, 1, "0.006348"), (25, 15, "0.153860")]:
        assert f"{p_value(only_a, only_b):.6f}" == f"{solutions.coin_flip_p(only_a, only_b):.6f}" == p
        assert f"{only_a} to {only_b}: p = {p}" in shown


def test_the_plain_workings_and_the_scipy_calls_agree_with_evalkit():
    lesson = run_lesson("07")
    names, from_scipy = lesson.names, lesson.cells[-2].outputs[0].text
    kept = names["truths"][names["no_surprise"]]
    assert (kept.min(), kept.max()) == pytest.approx(ek.wilson_interval(81, 263), abs=1e-5)
    assert "{:.4f} to {:.4f}".format(*ek.wilson_interval(81, 263)) in from_scipy
    assert f"p = {p_value(11, 1):.6f}" in from_scipy
    assert names["uneven"] / 2**12 == pytest.approx(p_value(11, 1))
    assert names["scores"].std() == pytest.approx(0.03, rel=0.03)
    assert np.mean(abs(names["scores"] - 0.9) <= 1.96 * 0.03) == pytest.approx(0.95, abs=0.02)


@pytest.mark.parametrize("batch", [1, 2, 3])
def test_four_times_the_mails_halves_the_width_and_a_higher_level_widens_it(batch):
    sets = run_lesson("07").explorables[0]
    widths = np.array([numbers(sets, test_size=size, batch=batch)[3] for size in (100, 400, 1600)])
    assert widths[:-1] / widths[1:] == pytest.approx(2, abs=0.1)
    by_level = np.array([numbers(sets, level=level, batch=batch)[3:5] for level in (0.8, 0.95, 0.99)])
    assert (np.diff(by_level, axis=0) > 0).all()


def test_about_95_intervals_contain_the_truth_at_every_size():
    sets = run_lesson("07").explorables[0]
    for size in lesson07.SIZES:
        holds = [low <= 0.9 <= high for low, high in (ek.wilson_interval(k, size) for k in range(size + 1))]
        assert binom.pmf(range(size + 1), size, 0.9) @ holds == pytest.approx(0.95, abs=0.03)
    held = np.array([numbers(sets, test_size=size, batch=b)[4] for size in lesson07.SIZES[::7] for b in (1, 2, 3)])
    assert held.mean() == pytest.approx(95, abs=1.5)
    assert held.min() >= 88


@pytest.mark.parametrize("batch", [1, 2, 3])
def test_the_widest_intervals_fit_on_the_axes(batch):
    (ax,) = run_lesson("07").explorables[0].set(test_size=50, level=0.99, batch=batch).renderer.figure.axes
    assert min(np.nanmin(line.get_ydata(), initial=1) for line in ax.lines) > ax.get_ylim()[0]


def test_the_sizes_of_test_sets():
    assert [solutions.cases_needed(0.9, margin) for margin in (0.02, 0.01)] == [865, 3458]
    for right, n in [(778, 865), (36, 72), (964, 1000)]:
        low, high = ek.wilson_interval(right, n)
        assert (high - low) / 2 == pytest.approx(1.96 * (right * (n - right) / n**3) ** 0.5, rel=0.03)
    c = run_lesson("07").names["c"]
    assert (c.total, c.tp + c.fn) == (674, 38)


@pytest.mark.parametrize("seed", range(10))
def test_thyroid_recall_is_far_less_sure_than_accuracy_where_the_bootstrap_matches_wilson(seed):
    names = run_lesson("07").names
    X, y = names["thyroid"].X, names["thyroid"].y
    train, test = ek.holdout(y, seed=seed)
    predicted = ek.models.LogisticRegression().fit(X[train], y[train]).predict(X[test])
    c = ek.confusion_matrix(y[test], predicted).counts("hypothyroid")
    accuracy = ek.wilson_interval(c.tp + c.tn, c.total)
    assert np.ptp(ek.wilson_interval(c.tp, c.tp + c.fn)) > 5 * np.ptp(accuracy)
    assert names["plain_bootstrap"](predicted == y[test]) == pytest.approx(accuracy, abs=0.005)


def test_the_three_intervals():
    picture = run_lesson("07").explorables[1]

    def ends(**settings):
        return np.reshape(numbers(picture, **settings)[2:], (3, 2))

    for size in picture.controls["test_size"].options:
        plain, wilson, padded = ends(score=1.0, test_size=size)
        assert plain.tolist() == [1, 1]
        assert wilson[0] < 1 and padded[0] < 1
    assert np.ptp(ends(score=0.9, test_size=20), axis=0).max() > 0.04
    assert np.ptp(ends(score=0.9, test_size=1000), axis=0).max() < 0.004


def test_the_bootstrap_imagines_mistakes_for_the_low_end_and_successes_for_the_high_end():
    gloomy, hopeful = imagined_cases()
    assert gloomy.round(1).tolist() == [[0, 0.7], [0.7, 0]]
    assert hopeful.round(1).tolist() == [[0.7, 0], [0, 0.7]]


@pytest.mark.parametrize("truth", [0.8, 0.9, 0.95])
def test_on_twenty_mails_the_plain_bootstrap_is_too_sure_and_evalkits_errs_wide(truth):
    """Summed over all 21 possible scores, so that no lucky draw of test sets is involved."""
    chances, coverages, widths = binom.pmf(range(21), 20, truth), [], []
    for interval in run_lesson("07").names["methods"].values():
        low, high = np.transpose([interval(np.arange(20) < right) for right in range(21)])
        coverages.append(chances @ ((low <= truth) & (truth <= high)))
        widths.append(chances @ (high - low))
    plain, wilson, padded = coverages
    assert plain < 0.94 and abs(wilson - 0.95) < 0.03 and padded > 0.98
    assert np.argmax(widths) == 2
    if truth == 0.95:
        assert (plain, chances[20]) == pytest.approx((2 / 3, 1 / 3), abs=0.03)


def test_more_disagreements_weaken_the_same_lead():
    filters = run_lesson("07").explorables[3]
    assert numbers(filters) == numbers(filters, only_B_right=1)  # any other start would answer the prediction
    assert numbers(filters, only_B_right=1) == [90, 85, 12, 200, 11, 1, 0.0063]
    assert numbers(filters, only_B_right=15) == [90, 85, 40, 200, 25, 15, 0.1539]
    assert (np.diff([numbers(filters, only_B_right=wins)[-1] for wins in range(0, 21, 4)]) > 0).all()
    for wins, needed in [(15, 14), (0, 6)]:
        short, enough = (numbers(filters, only_B_right=wins, lead_of_A=lead)[-1] for lead in (needed - 1, needed))
        assert short > 0.05 > enough
    assert ek.wilson_interval(170, 200).high - ek.wilson_interval(180, 200).low > 0.04


def test_the_marked_share_of_the_coin_flips_is_the_p_value():
    _, coins = run_lesson("07").explorables[3].reset().set(only_B_right=15).renderer.figure.axes
    smaller, as_large = (np.nansum(line.get_ydata()) for line in coins.lines[:2])
    assert as_large / (smaller + as_large) == pytest.approx(binomtest(25, 40).pvalue)


@pytest.mark.parametrize(("only_b", "lead"), [(1, 10), (0, 20), (15, 10), (20, 20), (0, 0)])
def test_the_magnified_tail_can_be_seen_and_every_mail_is_a_mark(only_b, lead):
    mails, coins = run_lesson("07").explorables[3].set(only_B_right=only_b, lead_of_A=lead).renderer.figure.axes
    assert 0.4 <= np.nanmax(coins.lines[2].get_ydata()) - coins.get_ylim()[0] <= 1
    assert sum(len(line.get_xdata()) for line in mails.lines) == 200


def test_the_stills_show_the_answers():
    _, _, perfect, _, many = run_lesson("07").explorables
    assert perfect.caption.startswith("20 of 20 right: plain bootstrap 1.000 to 1.000")
    assert many.caption.endswith("split 25 to 15: p = 0.1539.")


def test_the_report_uses_the_intervals_that_the_lesson_names():
    names = run_lesson("07").names
    actual, c = names["thyroid"].y[names["held_out"]], names["c"]
    lines = str(ek.report(actual, names["diagnosed"], positive="hypothyroid")).splitlines()
    lines += str(ek.report(names["actual"], scores=names["spam_score"], positive="spam")).splitlines()
    average_precision = ek.average_precision(names["actual"], names["spam_score"], positive="spam")
    for metric, ends in {
        "accuracy": ek.wilson_interval(c.tp + c.tn, c.total),
        "recall": ek.wilson_interval(c.tp, c.tp + c.fn),
        "F1": solutions.f1_interval(c.tp, c.fp, c.fn, c.tn),
        "balanced accuracy": names["ends"],
        "average precision": intervals.compute_wilson_interval(average_precision, 453, 0.95),
    }.items():
        assert any(line.startswith(metric) and "{:.3f} to {:.3f}".format(*ends) in line for line in lines), metric
    (auc_line,) = (line for line in lines if line.startswith("ROC AUC"))
    auc, low, high = map(float, re.findall(r"\d\.\d+", auc_line)[:3])
    moved = names["auc"] + np.array([-1, 1]) * names["auc_margin"] - [low, high]
    assert auc == round(names["auc"], 3) and (moved > 0).all() and (moved < 0.002).all()


@pytest.mark.parametrize("seed", range(5))
def test_the_paired_bootstrap_nearly_agrees_with_compare(seed):
    names = run_lesson("07").names
    rows = np.random.default_rng(seed).integers(1150, size=(1000, 1150))
    actual, a, b = ((names[name] == "spam")[rows] for name in ("actual", "a", "b"))
    f1_a, f1_b = (2 * (actual & said).sum(axis=1) / (actual.sum(axis=1) + said.sum(axis=1)) for said in (a, b))
    result = ek.compare(names["actual"], names["a"], names["b"], ek.f1, positive="spam")
    for leads in (f1_a - f1_b, names["leads"]):
        low, high = np.quantile(leads, [0.025, 0.975])
        assert (low, high) == pytest.approx((result.low, result.high), abs=0.004)
        assert low < 0 and round(high, 2) == 0.04
    assert np.std(f1_a - f1_b) < np.std(f1_a - f1_b[::-1])


def test_naive_bayes_wins_on_recall_and_loses_on_precision():
    names = run_lesson("07").names
    mail, train, actual = names["mail"], names["train"], names["actual"]
    bayes = ek.models.NaiveBayes().fit(mail.X[train], mail.y[train]).predict(mail.X[names["test"]])
    recall, precision = (ek.compare(actual, bayes, names["a"], m, positive="spam") for m in (ek.recall, ek.precision))
    assert (recall.winner, precision.winner) == ("A", "B")
    slips = [recall.difference, recall.high, -recall.high, ek.compare(actual, bayes, names["a"]).low]
    assert list(solutions.EXERCISES["recall-lead"].mistakes.values()) == pytest.approx(slips, abs=1e-4)


def test_the_spambase_filters_on_the_split_that_is_shown():
    names = run_lesson("07").names
    result = ek.mcnemar(names["mail"].y[names["test"]], names["a"], names["b"])
    assert len(names["test"]) == 1150 and result.only_a > result.only_b
    assert 0.17 < result.p_value < 0.2


def test_the_logistic_regression_leads_on_most_other_splits():
    mail, leads = run_lesson("07").names["mail"], []
    for seed in range(1, 9):
        train, test = ek.holdout(mail.y, seed=seed)
        a, b = (
            ek.accuracy(mail.y[test], model.fit(mail.X[train], mail.y[train]).predict(mail.X[test]))
            for model in (ek.models.LogisticRegression(), ek.models.NearestNeighbors(k=1))
        )
        leads.append(a > b)
    assert sum(leads) >= 6


@pytest.mark.parametrize("seed", range(4))
def test_more_folds_spread_further_round_the_same_mean(seed):
    mail = run_lesson("07").names["mail"]
    few, many = (
        ek.cross_validate(ek.models.NaiveBayes(), mail.X, mail.y, k, seed=seed).per_fold(ek.accuracy) for k in (5, 100)
    )
    assert few.mean() == pytest.approx(many.mean(), abs=0.005)
    assert many.std(ddof=1) > 2.5 * few.std(ddof=1)


def test_the_spread_over_root_k_understates_a_nearest_neighbours_standard_error():
    data = (ek.simulate.clouds(100, separation=1, seed=seed) for seed in range(120))
    runs = np.array([ek.cross_validate(ek.models.NearestNeighbors(), X, y).per_fold(ek.accuracy) for X, y in data])
    assert np.sqrt(runs.var(axis=1, ddof=1).mean() / 10) < 0.85 * runs.mean(axis=1).std()
