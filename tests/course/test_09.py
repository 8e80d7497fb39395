import re

import numpy as np
import pytest

import evalkit as ek
from evalkit.course import lesson09
from evalkit.course.exercises import lesson09 as solutions

from .running import run_lesson

GIVEN = {"90%", "0.0", "1.0", "0.99", "0.91", "0.9", "0.1", "95%", "5%"}
LOPSIDED = [ek.Counts(tp=9, fp=1, fn=81, tn=9), ek.Counts(tp=9, fp=81, fn=1, tn=9)]


def average_f1(average, fraud_mails, fraud_recall):
    table = lesson09.sorted_mail(fraud_mails, fraud_recall).table
    actual, predicted = np.divmod(np.repeat(np.arange(9), table.ravel()), 3)
    return ek.f1(actual, predicted, average=average)


def set_scores(written, confidence, threshold):
    """Micro precision, recall and F1, and exact match."""
    read = [set(np.flatnonzero(row >= threshold).tolist()) for row in confidence]
    micro = [metric(written, read, average="micro") for metric in (ek.precision, ek.recall, ek.f1)]
    return np.array([*micro, ek.accuracy(written, read)])


def envelope_scores(threshold):
    names = run_lesson("09").names
    return set_scores(names["written"], names["confidence"], threshold)


def f1_of_the_means(precisions, recalls):
    precision, recall = np.mean(precisions), np.mean(recalls)
    return 2 * precision * recall / (precision + recall)


def worked():
    return {
        "0.893": average_f1("micro", 10, 0.2),
        "0.661": average_f1("macro", 10, 0.2),
        "0.600": average_f1("macro", 10, 0.0),
        "0.825": average_f1("macro", 10, 1.0),
        "0.010": average_f1("micro", 10, 1.0) - average_f1("micro", 10, 0.0),
        "0.18": np.mean([c.f1 for c in LOPSIDED]),
        "0.5": f1_of_the_means([c.precision for c in LOPSIDED], [c.recall for c in LOPSIDED]),
        "0.71": envelope_scores(0.99)[1],
        "0.31": envelope_scores(0.99)[3],
        "0.514": envelope_scores(0.0)[2],
    }


def test_micro_and_macro_after_manning_raghavan_and_schuetze():
    names = run_lesson("09").names
    rare, common = names["rare"], names["common"]
    assert (rare, common) == (ek.Counts(tp=10, fp=10, fn=10, tn=970), ek.Counts(tp=90, fp=10, fn=10, tn=890))
    assert (rare.precision + common.precision) / 2 == pytest.approx(0.70)
    assert (rare + common).precision == pytest.approx(0.8333, abs=5e-5)

    def documents(rare_ones, common_ones):
        topics = {"rare": rare_ones, "common": common_ones}
        return [{topic for topic, tagged in topics.items() if i in tagged} for i in range(1000)]

    actual, predicted = documents(range(20), range(100)), documents(range(10, 30), range(10, 110))
    assert [ek.per_class(actual, predicted)[topic] for topic in ("rare", "common")] == [rare, common]
    assert ek.precision(actual, predicted, average="macro") == pytest.approx(0.70)
    assert ek.precision(actual, predicted, average="micro") == pytest.approx(100 / 120)


def test_the_gallery_shows_the_images_of_its_cell():
    lesson = run_lesson("09")
    gallery, cv, digits = lesson.explorables[0], lesson.names["cv"], lesson.names["digits"]
    misread = (cv.actual == 2) & (cv.predicted == 8)
    assert "50 of the 177" in gallery.set(actual_digit=2, predicted_digit=8).caption
    sheet = gallery.renderer.figure.axes[1].images[0].get_array()
    assert sheet[1:9, 11:19].ravel().tolist() == digits.X[misread][1].tolist()
    assert np.count_nonzero(lesson.names["reader"].predicted[misread] == 2) == 49
    assert ": 1 of the 174" in gallery.set(actual_digit=8, predicted_digit=2).caption
    assert ": 0 of the 178" in gallery.set(actual_digit=0, predicted_digit=8).caption


@pytest.mark.parametrize("seed", range(20))
def test_naive_bayes_has_the_same_faults_on_any_folds(seed):
    digits = run_lesson("09").names["digits"]
    cv = ek.cross_validate(ek.models.NaiveBayes(), digits.X, digits.y, folds=10, seed=seed)
    c = cv.confusion.per_class.counts
    assert cv.confusion.worst(1)[0][:2] == (2, 8)
    assert (c.fp.argmax(), c.precision.argmin(), c.recall.argmin()) == (8, 8, 2)
    macro, weighted, micro = (cv.pooled(ek.f1, average=average) for average in ("macro", "weighted", "micro"))
    assert np.ptp([macro, weighted, micro]) < 0.005
    assert micro == pytest.approx(cv.pooled(ek.accuracy))
    assert 1 - micro == pytest.approx(1 / 6, abs=0.02)


def test_the_f1_of_the_means_is_never_below_macro_f1():
    for table in np.random.default_rng(0).integers(1, 50, size=(200, 3, 3)):
        c = ek.ConfusionMatrix.from_table(table, labels=[0, 1, 2], rows="actual").per_class.counts
        assert f1_of_the_means(c.precision, c.recall) >= solutions.macro_f1_of_table(table.tolist()) - 1e-12


@pytest.mark.parametrize(
    ("fraud_mails", "fraud_recall", "shown"),
    [
        (500, 0.2, "fraud 0.328. Average F1: macro 0.611, weighted 0.611, micro 0.667"),
        (10, 0.2, "fraud 0.182. Average F1: macro 0.661, weighted 0.894, micro 0.893"),
        (10, 0.0, "macro 0.600, weighted 0.891, micro 0.891"),
        (10, 1.0, "macro 0.825, weighted 0.902, micro 0.901"),
    ],
)
def test_a_rare_class_pulls_the_averages_apart(fraud_mails, fraud_recall, shown):
    assert shown in run_lesson("09").explorables[2].set(fraud_mails=fraud_mails, fraud_recall=fraud_recall).caption


def test_the_sorter_stays_the_same_as_fraud_gets_rare():
    for fraud_mails in range(10, 501, 10):
        table = lesson09.sorted_mail(fraud_mails, 0.2).table
        shares = table / table.sum(axis=1, keepdims=True)
        assert shares.tolist() == [[0.9, 0.09, 0.01], [0.09, 0.9, 0.01], [0.4, 0.4, 0.2]]


@pytest.mark.parametrize("threshold", [0.0, 0.5, 0.99])
def test_the_envelope_picture_agrees_with_the_metrics(threshold):
    lesson = run_lesson("09")
    reader = lesson.explorables[4].set(threshold=threshold)
    assert re.findall(r"\d\.\d{3}", reader.caption) == [f"{score:.3f}" for score in envelope_scores(threshold)]
    assert ("FP 0," in reader.caption) == (threshold == 0.99)
    marks = {line.get_marker(): line.get_xydata().tolist() for line in reader.renderer.figure.axes[0].lines[-4:]}
    on_envelopes = [[digit, row] for row, truth in enumerate(lesson.names["written"][:8]) for digit in truth]
    assert sorted(marks[ek.plot.MARKER["TP"]] + marks[ek.plot.MARKER["FN"]]) == sorted(on_envelopes)


@pytest.mark.parametrize("seed", range(10))
def test_the_envelopes_behave_alike_however_they_are_dealt(seed):
    names = run_lesson("09").names
    envelopes = np.random.default_rng(seed).permutation(1797)[:1796].reshape(-1, 4)
    written = [set(four) for four in names["digits"].y[envelopes].tolist()]
    confidence = names["reader"].probabilities[envelopes].max(axis=1)
    scores = {t: set_scores(written, confidence, t) for t in (0.0, 0.1, 0.3, 0.4, 0.5, 0.6, 0.7, 0.9, 0.99)}
    change = scores[0.99] - scores[0.5]
    assert np.abs(change).argmax() == 3 and change[3] < 0
    assert 0.3 <= max(scores, key=lambda t: scores[t][3]) <= 0.7
    assert all(exact < f1 for _, _, f1, exact in scores.values())
    assert scores[0.0][[1, 3]].tolist() == [1, 0]
    assert np.mean([len(truth) >= 3 for truth in written]) > 0.8


def test_the_stills_show_the_answers():
    _, gallery, _, rare, _, heap, _ = run_lesson("09").explorables
    assert "Actual 2, predicted 8: 50 of" in gallery.caption
    assert "macro 0.661, weighted 0.894, micro 0.893" in rare.caption
    assert re.findall(r"\d\.\d{3}", heap.caption) == [f"{score:.3f}" for score in envelope_scores(0.99)]


def test_the_nearest_neighbour_finds_another_digit_hardest():
    names = run_lesson("09").names
    run = ek.cross_validate(ek.models.NearestNeighbors(), names["digits"].X, names["digits"].y, folds=10)
    c = run.confusion.per_class.counts
    slips = [run.pooled(ek.accuracy), c.precision.min(), names["classes"].counts.recall.min()]
    assert c.recall.argmin() != 2
    assert list(solutions.EXERCISES["lowest-digit-recall"].mistakes.values()) == pytest.approx(slips, abs=1e-4)


def test_each_speaker_is_tested_alone():
    names = run_lesson("09").names
    speakers, by_speaker = names["vowels"].groups, names["by_speaker"]
    assert sorted(speakers[test].tolist() for _, test in names["folds"]) == [[s] * 66 for s in range(15)]
    assert min(by_speaker, key=by_speaker.get) == 7
    assert 1 - by_speaker[7] == pytest.approx(3 / 4, abs=0.03)


def test_the_solutions_agree_with_the_library():
    names = run_lesson("09").names
    written, read, cv = names["written"], names["read"], names["cv"]
    assert solutions.mean_f1_per_envelope(written, read) == pytest.approx(ek.f1(written, read, average="samples"))
    assert solutions.macro_f1_of_table(cv.confusion.table.tolist()) == pytest.approx(cv.pooled(ek.f1, average="macro"))
    weighted = cv.pooled(ek.precision, average="weighted")
    assert solutions.weighted_precision(cv.confusion.table) == pytest.approx(weighted)
    assert solutions.fox_precision() == pytest.approx(solutions.PETS.counts("fox").precision)
    assert solutions.pets_macro_recall() == pytest.approx(solutions.PETS.per_class.counts.recall.mean())
