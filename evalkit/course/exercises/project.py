"""The project: the exercises. Many answers are sound, so most are judged by running them and watching what they do."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from numbers import Real
from typing import Any

import numpy as np

import evalkit as ek
from evalkit import Exercise
from evalkit.course import project

Step = Callable[..., Any]
Row = tuple[float, ...]

NOT_TWO_TABLES = "The training set and the test set should each be a DataFrame with all the table's columns."
ALTERED = (
    "Some of those rows are not in the table that your function was handed. Split that table as it is: "
    "scaling it first would let the test rows help to prepare the training rows."
)
OVERLAP = "The same rows were put in both sets, so the model would be tested on what it had learned."
COPIES = "Some test rows have an exact copy in the training set. Deal with the repeated rows before you split."
ROWS_LOST = "Many rows are in neither set. Only the repeats need to go."
TEST_SIZE = "The test set should hold about a quarter of the rows, and the training set the rest."
IN_ORDER = "One of the sets holds a single class. The file is sorted by label, so it cannot simply be cut in two."
UNSTRATIFIED = "The two sets have different shares of positives. Stratify the split by the label."
UNSEEDED = "Two runs gave different results. Fix every `random_state`, or each run is another look at new test rows."

LABEL_LEAK = "The label is among the features, so the model can read off the answer."
SEEN_ROWS = "The model scored rows that it had learned from. Each row's score must come from a model that never saw it."
NO_FOLDS = "Cross-validate what your function is handed, so that it is trained and scored once for each fold."
NOT_A_DICT = "Return a dict with one number for each classifier, under the same names."
OTHER_FOLDS = "The classifiers met different folds, so part of the gap is luck. Fix the folds' `random_state`."
UNSCALED = "The features reached the classifier unscaled. Put a scaler in front of it."
SCALER_OUTSIDE = (
    "Changing a held-out row changed what the classifier learned from, so the scaler has seen every row. "
    "Put it in a pipeline, to be fitted afresh inside each fold."
)
SCALER_REFITTED = "The held-out rows were scaled by their own statistics. Use the scaler fitted to the training folds."
OTHER_METRIC = "The folds are sound, but those numbers are not the mean average precision of the scores."

NOT_A_THRESHOLD = "Return the threshold alone, as one number."
HARD_LABELS = 'Those are predicted labels, 0 or 1. A threshold needs scores: use `method="predict_proba"`.'
WRONG_COLUMN = "Those are the scores of the healthy class. The scores of the sick are in column 1: `[:, 1]`."
COSTS_IGNORED = "The threshold stayed the same when the costs changed. Use `fp_cost` and `fn_cost`."
BY_FORMULA = "That formula holds for calibrated probabilities, and these may not be. Cost the held-out scores instead."
COSTS_SWAPPED = "The threshold rose when misses became dearer, and it should fall. Are the two costs swapped?"
NOT_CHEAPEST = "That is not near the cheapest threshold. Flag the scores that reach it, and add up both kinds of cost."

NOT_COUNTS = "Return an `ek.Counts`, as in `ek.Counts(tp=1, fp=3, fn=2, tn=4)`."
LEARNED_TEST = "The test rows helped to fit the model, or its scaler. Only the training rows may do that."
PART_OF_TRAIN = "Fit the model that your function is handed on all the training rows, just as they are."
NOT_THE_TEST = "Those counts do not add up to the number of test rows. Count the test set, and nothing else."
AT_A_HALF = "Those are the counts at 0.5, which is what `predict` uses. Hold the scores against `threshold`."
RETUNED = "Those are the counts at another threshold. Keep the one you are handed: the test rows must not choose it."
OTHER_COUNTS = "Those are not the counts at that threshold. Check which class's scores you took, and which cell is FP."

NOT_TEXT = "Return the claim as a string. Printing it is not enough."
NO_SIZE = "Say how many patients were tested, and how many of them were sick."
NO_RECALL = "Give the recall, to two decimal places or as a percentage."
NO_INTERVAL = "Give both ends of the recall's 95% Wilson interval, which rests on the sick patients alone."
NO_COST = "Give the cost per patient, to two decimal places."
NO_BASELINE = "Give the baseline's cost per patient on the same patients, so that the reader can compare."
CHEAPER_BASELINE = (
    "The baseline is the cheaper of two rules, flagging nobody and flagging everybody. Compute both costs."
)

PARTS = ("train", "test", "model", "threshold", "expected_cost", "test_cost")
DONORS_PER_ROW = 20  # the checker has enough unused emails for no two test rows to share a donor
PARTS_MISSING = f"Return a dict with the keys {', '.join(f'`{part}`' for part in PARTS)}."
OTHER_COST = "`test_cost` is not the cost per mail of that model, at that threshold, on those test rows."
TEST_CHOSE_MODEL = "With other test rows, another model won. Choose between the models on the training rows alone."
TEST_CHOSE_THRESHOLD = "With other test rows, the threshold moved. It must be settled before they are scored."
TEST_IN_EXPECTED = "`expected_cost` changed with the test rows. It should come from cross-validating the training rows."
SKILL_IN_NOISE = (
    "Handed mails whose features were mere noise, your code expected to beat the baseline by far. "
    "So `expected_cost` comes from rows that the model had learned from."
)
NO_BETTER = "No leak was found, but on fresh mails that model and threshold cost no less than flagging nothing."


# Tables to hand to an answer, and a classifier that notes what is done with it.


@cache
def _read(name: str, positive: str) -> Any:
    import pandas as pd

    table = pd.read_csv(ek.datasets.FOLDER / f"{name}.csv")
    return table.assign(label=(table["label"] == positive).astype(int))


def _features(table: Any) -> Any:
    return table.drop(columns="label")


def _rows(table: Any) -> list[Row]:
    return list(map(tuple, np.asarray(table, dtype=float).tolist()))


def _made_up(size: int = 800) -> Any:
    """Distinct patients. The first feature serves as a score, and the chance of being sick is its cube."""
    import pandas as pd

    rng, score = np.random.default_rng(0), (np.arange(size) + 0.5) / size
    label = np.diff(np.round(np.cumsum(score**3)), prepend=0).astype(int)
    others = {name: spread * rng.random(size) for name, spread in (("TT4", 400), ("T4U", 2), ("FTI", 900))}
    return pd.DataFrame({"TSH": score, **others, "label": label}).sample(frac=1, random_state=0)


@dataclass
class Fit:
    learned: list[Row]
    scored: list[Row] = field(default_factory=list)
    has_returned_scores: bool = False


def _spy(column: int = 0, *, swap_classes: bool = False) -> tuple[Any, list[Fit]]:
    """A classifier whose score rises with one column, and the record of every fit of it or of its clones."""
    from sklearn.base import BaseEstimator, ClassifierMixin

    fits: list[Fit] = []

    class Classifier(ClassifierMixin, BaseEstimator):
        def fit(self, X: Any, y: Any) -> Classifier:
            self.classes_, self.record_ = np.unique(y), Fit(_rows(X))
            self.span_ = np.sort(np.asarray(X)[:, column])[[0, -1]]
            fits.append(self.record_)
            return self

        def compute_probabilities(self, X: Any) -> Any:
            self.record_.scored += _rows(X)
            scores = np.interp(np.asarray(X)[:, column], self.span_, [0, 1])
            return np.column_stack([scores, 1 - scores] if swap_classes else [1 - scores, scores])

        def predict_proba(self, X: Any) -> Any:
            self.record_.has_returned_scores = True
            return self.compute_probabilities(X)

        def predict(self, X: Any) -> Any:
            return self.classes_[self.compute_probabilities(X).argmax(axis=1)]

    return Classifier(), fits


def _run(step: Step, *arguments: Any) -> Any:
    """Quietly, on copies of the tables, and in this process whatever `n_jobs` says, so that a spy's record is kept."""
    from joblib import parallel_backend  # type: ignore[import-untyped]

    with parallel_backend("sequential"), contextlib.redirect_stdout(None):
        return step(*(part.copy() if hasattr(part, "iloc") else part for part in arguments))


# The audits. Each gives the reply to the first fault that it finds, or nothing.


def _fault_in_sets(table: Any, sets: Any) -> str | None:
    if not isinstance(sets, tuple | list) or len(sets) != 2:
        return NOT_TWO_TABLES
    if any(set(getattr(part, "columns", ())) != set(table.columns) for part in sets):
        return NOT_TWO_TABLES
    everything, train, test = (set(_rows(part[table.columns])) for part in (table, *sets))
    if not train | test <= everything:
        return ALTERED
    if shared := train & test:
        repeated = set(_rows(table[table.duplicated()]))
        return COPIES if shared <= repeated else OVERLAP
    if len(train | test) < 0.95 * len(everything):
        return ROWS_LOST
    if not 0.15 <= len(test) / len(everything) <= 0.35:
        return TEST_SIZE
    return IN_ORDER if any(part["label"].nunique() < 2 for part in sets) else None


def audit_split(split: Step) -> str | None:
    patients = _read("thyroid", "hypothyroid")
    for seed in range(6):  # one unstratified split may come out even by luck
        table = patients.sample(frac=1 - seed / 10, random_state=seed).sort_index()
        sets = _run(split, table)
        if fault := _fault_in_sets(table, sets):
            return fault
        train, test = sets
        if abs(test["label"].sum() - len(test) * train["label"].mean()) > 3:
            return UNSTRATIFIED
    return None if set(_rows(_run(split, table)[1])) == set(_rows(test)) else UNSEEDED


def _fault_in_folds(fits: list[Fit], table: Any, fewest: int) -> str | None:
    if any(len(fit.learned[0]) >= len(table.columns) for fit in fits):
        return LABEL_LEAK
    if any(set(fit.learned) & set(fit.scored) for fit in fits):
        return SEEN_ROWS
    return NO_FOLDS if sum(bool(fit.scored) for fit in fits) < fewest else None


def _fault_in_scaling(compare: Step, table: Any, fits: list[Fit]) -> str | None:
    """Make one row wild. In the fold that holds it out, no other row should notice."""
    spreads = np.std(fits[0].learned, axis=0)
    if spreads.max() > 20 * spreads.min():
        return UNSCALED
    poisoned = table.copy()
    poisoned.loc[table["TT4"].idxmin(), _features(table).columns] = 1e4
    spy, again = _spy()
    _run(compare, {"first": spy, "second": _spy(1)[0]}, poisoned)
    untouched = [(old, new) for old, new in zip(fits, again, strict=False) if old.learned == new.learned]
    if not untouched:
        return SCALER_OUTSIDE
    return SCALER_REFITTED if any(len(set(new.scored) - set(old.scored)) > 1 for old, new in untouched) else None


def audit_compare(compare: Step) -> str | None:
    table, (first, fits), (second, other_fits) = _made_up(), _spy(0), _spy(1)
    means = _run(compare, {"first": first, "second": second}, table)
    if not hasattr(means, "keys") or not all(isinstance(means.get(name), Real) for name in ("first", "second")):
        return NOT_A_DICT
    if fault := _fault_in_folds(fits, table, 2) or _fault_in_folds(other_fits, table, 2):
        return fault
    if [fit.learned for fit in fits] != [fit.learned for fit in other_fits]:
        return OTHER_FOLDS
    if fault := _fault_in_scaling(compare, table, fits):
        return fault
    for name, column in (("first", "TSH"), ("second", "TT4")):
        if not abs(means[name] - ek.average_precision(table["label"], table[column], positive=1)) < 0.06:
            return OTHER_METRIC
    return None


def audit_threshold(choose_threshold: Step) -> str | None:
    table, (model, fits) = _made_up(2000), _spy()
    break_even = np.array([1 / 21, 5 / 6])

    def choose_thresholds(classifier: Any) -> list[Any]:
        return [_run(choose_threshold, classifier, table, *costs) for costs in ((1, 20), (5, 1))]

    def are_near_optimum(thresholds: list[Any]) -> bool:
        return np.allclose(thresholds, np.cbrt(break_even), atol=0.11)

    chosen = choose_thresholds(model)
    if not all(isinstance(threshold, Real) for threshold in chosen):
        return NOT_A_THRESHOLD
    if any(fit.scored for fit in fits) and not any(fit.has_returned_scores for fit in fits):
        return HARD_LABELS
    if not are_near_optimum(chosen) and are_near_optimum(choose_thresholds(_spy(swap_classes=True)[0])):
        return WRONG_COLUMN
    if chosen[0] == chosen[1]:
        return COSTS_IGNORED
    if np.allclose(chosen, break_even):
        return BY_FORMULA
    if fault := _fault_in_folds(fits, table, 1):
        return fault
    if chosen[0] > chosen[1]:
        return COSTS_SWAPPED
    return None if are_near_optimum(chosen) else NOT_CHEAPEST


def audit_final_counts(final_counts: Step) -> str | None:
    table, (model, fits), threshold = _made_up(), _spy(), 0.3
    train, test = table.iloc[:600], table.iloc[600:]
    counts = _run(final_counts, model, threshold, train, test)
    if not isinstance(counts, ek.Counts):
        return NOT_COUNTS
    if any(len(fit.learned[0]) >= len(table.columns) for fit in fits):
        return LABEL_LEAK
    if any(set(fit.learned) & set(_rows(_features(test))) for fit in fits):
        return LEARNED_TEST
    if not fits or set(fits[-1].learned) != set(_rows(_features(train))):
        return PART_OF_TRAIN
    if counts.total != len(test):
        return NOT_THE_TEST
    sweep = _fitted_sweep(model, train, test)
    if _cells(counts) == _cells(sweep.at(threshold)):
        return None
    if _cells(counts) == _cells(sweep.at(0.5)):
        return AT_A_HALF
    elsewhere = any(_cells(counts) == _cells(sweep.at(other)) for other in sweep.thresholds)
    return RETUNED if elsewhere else OTHER_COUNTS


def _cells(c: ek.Counts) -> tuple[Any, ...]:
    return c.tp, c.fp, c.fn, c.tn


def _scores(model: Any, table: Any) -> Any:
    return model.predict_proba(_features(table))[:, 1]


def _sweep(model: Any, table: Any) -> ek.Sweep:
    return ek.sweep(table["label"], _scores(model, table), positive=1)


def _fitted_sweep(model: Any, train: Any, test: Any) -> ek.Sweep:
    return _sweep(model.fit(_features(train), train["label"]), test)


def _parse_numbers(text: str) -> np.ndarray:
    """Return the numbers in `text`, with percentages as proportions. In "61-80%" the sign applies to both ends."""
    number, percent = r"\d*\.?\d+", r"[\s)\]]*(?:%|per ?cent)"
    numbers = [float(digits) / (100 if sign else 1) for digits, sign in re.findall(f"({number})({percent})?", text)]
    lower_ends = re.findall(rf"({number})(?=\s*(?:[-\u2013\u2014,;]+|\.\.+|to|and)\s*{number}{percent})", text)
    return np.array(numbers + [float(digits) / 100 for digits in lower_ends])


def _find_claim_error(claim: Step, counts: ek.Counts, fp_cost: float, fn_cost: float) -> str | None:
    text = _run(claim, counts, fp_cost, fn_cost)
    if not isinstance(text, str):
        return NOT_TEXT
    numbers = _parse_numbers(text)

    def is_stated(value: float) -> bool:
        return bool((abs(numbers - value) < 0.0051).any())

    positive_count, negative_count = counts.tp + counts.fn, counts.fp + counts.tn
    baseline, other_rule = sorted([fn_cost * positive_count / counts.total, fp_cost * negative_count / counts.total])
    required: dict[str, list[Any]] = {
        NO_SIZE: [counts.total, positive_count],
        NO_RECALL: [counts.recall],
        NO_INTERVAL: list(ek.wilson_interval(counts.tp, positive_count)),
        NO_COST: [counts.cost(fp=fp_cost, fn=fn_cost) / counts.total],
        CHEAPER_BASELINE if is_stated(other_rule) else NO_BASELINE: [baseline],
    }
    return next((feedback for feedback, values in required.items() if not all(map(is_stated, values))), None)


def audit_claim(claim: Step) -> str | None:
    """Flagging nobody is the cheaper rule in the first case, and flagging everybody in the second."""
    return _find_claim_error(claim, ek.Counts(tp=57, fp=131, fn=23, tn=689), 2, 15) or _find_claim_error(
        claim, ek.Counts(tp=164, fp=93, fn=36, tn=329), 3, 20
    )


def _mail_cost(job: Any, table: Any) -> float:
    return _sweep(job["model"], table).at(job["threshold"]).cost(fp=5, fn=1) / len(table)


def _replace_features(table: Any, rows: Any, features: Any) -> Any:
    """Give each of `rows`, and its duplicates in `table`, the corresponding row of `features`."""
    replacements = dict(zip(_rows(rows), _rows(features), strict=True))
    replaced = table.copy()
    replaced[_features(table).columns] = [
        replacements.get(row, original) for row, original in zip(_rows(table), _rows(_features(table)), strict=True)
    ]
    return replaced


def _swap_test_features(table: Any, job: Any, keep_sort_order: bool) -> Any:
    """Exchange features between test rows of opposite classes. `keep_sort_order` limits it to the last column."""
    rows = job["test"][table.columns].drop_duplicates().sort_values("label")
    features = _features(rows).to_numpy(float, copy=True)
    start = -1 if keep_sort_order else 0
    features[:, start:] = 1.01 * features[::-1, start:]
    return _replace_features(table, rows, features)


def _make_test_adversarial(donors: Any, table: Any, job: Any, keep_sort_order: bool) -> Any:
    """Give each test row features from `donors` that the job's model misclassifies by the smallest margin.

    That model then has the highest possible test cost, so a selection by test cost prefers any model that differs.
    With `keep_sort_order`, a row keeps the leading columns that determine its index in the sorted table.
    """
    import pandas as pd

    rows = job["test"][table.columns].drop_duplicates()
    original, columns = _features(rows).to_numpy(float), _features(table).columns
    donor_indices = np.resize(np.arange(len(donors)), (DONORS_PER_ROW, len(rows))).T
    candidates = _features(donors).to_numpy(float)[donor_indices]
    if keep_sort_order:
        differs = original[:, None] != _features(table).to_numpy(float)
        last_kept_column = differs.argmax(axis=2).max(axis=1)
        candidates = np.where(np.arange(len(columns)) <= last_kept_column[:, None, None], original[:, None], candidates)
    scores = job["model"].predict_proba(pd.DataFrame(candidates.reshape(-1, len(columns)), columns=columns))[:, 1]
    signs = np.where(rows["label"] == 1, -1, 1)[:, None]
    margins = signs * (scores.reshape(len(rows), -1) - np.clip(job["threshold"], 0, 1))  # positive if misclassified
    # Without a misclassified candidate, take the easiest one, on which the other models are unlikely to lose.
    is_flagged_at_tie = (margins == 0) & (signs > 0) & (job["threshold"] <= 1)
    best = np.select([margins > 0, is_flagged_at_tie], [margins, 1.5], 3 + margins).argmin(axis=1)
    return _replace_features(table, rows, candidates[np.arange(len(rows)), best])


def _change_between(job: Any, other: Any) -> str | None:
    """What differs between two runs, put as the leak that it shows if only the test rows were different."""
    if not np.allclose(_scores(job["model"], job["train"]), _scores(other["model"], job["train"])):
        recipes = {re.sub(r"0x\w+", "", repr(run["model"])) for run in (job, other)}
        return TEST_CHOSE_MODEL if len(recipes) > 1 else LEARNED_TEST
    if not np.isclose(job["threshold"], other["threshold"]):
        return TEST_CHOSE_THRESHOLD
    return None if np.isclose(job["expected_cost"], other["expected_cost"]) else TEST_IN_EXPECTED


def _find_leak(whole_job: Step, table: Any, job: Any, perturb: Step) -> str | None:
    """Rerun `whole_job` with the test features that `perturb` gives, and name what changed."""
    for keep_sort_order in (False, True):  # a split that sorts by the features is stable only with the second
        other = _run(whole_job, perturb(table, job, keep_sort_order))
        if set(_rows(other["train"])) == set(_rows(job["train"])):
            return _change_between(job, other)
    return None


def audit_whole_job(whole_job: Step) -> str | None:
    mail = _read("spambase", "spam")
    mail = mail.drop_duplicates(_features(mail).columns)
    sample = mail.iloc[::7]
    table = sample.iloc[np.sort(np.r_[: len(sample), : len(sample) : 10])].reset_index(drop=True)  # with some repeats
    job = _run(whole_job, table)
    if not isinstance(job, dict) or not set(PARTS) <= set(job):
        return PARTS_MISSING
    if fault := _fault_in_sets(table, (job["train"], job["test"])):
        return fault
    if "label" in getattr(job["model"], "feature_names_in_", ()):
        return LABEL_LEAK
    if not abs(job["test_cost"] - _mail_cost(job, job["test"])) < 0.0051:
        return OTHER_COST
    fresh = mail.drop(sample.index)
    donors = fresh.sample(frac=1, random_state=0)
    leak = _find_leak(whole_job, table, job, _swap_test_features) or _find_leak(
        whole_job, table, job, partial(_make_test_adversarial, donors)
    )
    if _change_between(job, _run(whole_job, table)):
        return UNSEEDED
    if leak:
        return leak

    rng, few = np.random.default_rng(0), sample.iloc[::3]
    noise = few.assign(**{name: rng.permutation(few[name]) + rng.random(len(few)) / 10 for name in _features(few)})
    on_noise = _run(whole_job, noise)
    if on_noise["expected_cost"] < 0.75 * on_noise["train"]["label"].mean():
        return SKILL_IN_NOISE
    return None if _mail_cost(job, fresh) < fresh["label"].mean() else NO_BETTER


# Wrong solutions, one for each reply.


def _split_with(table: Any, **changes: Any) -> Any:
    from sklearn.model_selection import train_test_split

    return train_test_split(table, **{"test_size": 0.25, "stratify": table["label"], "random_state": 0} | changes)


def _distinct_split(**changes: Any) -> Step:
    return lambda table: _split_with(table.drop_duplicates(), **changes)


def _standardised(table: Any) -> Any:
    X = _features(table)
    return ((X - X.mean()) / X.std().replace(0, 1)).assign(label=table["label"])


def _flawed_comparison(flaw: str, classifiers: dict[str, Any], train: Any) -> dict[str, Any]:
    from sklearn.model_selection import StratifiedKFold

    train, means = _standardised(train) if flaw == SCALER_OUTSIDE else train, {}
    for number, (name, classifier) in enumerate(classifiers.items()):
        folds = StratifiedKFold(5, shuffle=True, random_state=number if flaw == OTHER_FOLDS else 0)
        pairs = [(train.iloc[rest], train.iloc[fold]) for rest, fold in folds.split(train, train["label"])]
        if flaw == SCALER_REFITTED:
            pairs = [(_standardised(rest), _standardised(fold)) for rest, fold in pairs]
        pairs = {SEEN_ROWS: [(train, train)], NO_FOLDS: pairs[:1]}.get(flaw, pairs)
        means[name] = np.mean([_fitted_sweep(classifier, *pair).average_precision for pair in pairs])
    return means


def _choose_threshold_from(method: str, model: Any, train: Any, fp_cost: float, fn_cost: float) -> float:
    """Use the first column of what `method` returns as the scores."""
    from sklearn.model_selection import cross_val_predict

    scores = cross_val_predict(model, _features(train), train["label"], method=method).reshape(len(train), -1)[:, 0]
    return ek.sweep(train["label"], scores.astype(float), positive=1).threshold_for_cost(fp=fp_cost, fn=fn_cost)


def _claim_against_flagging_nobody(counts: ek.Counts, fp_cost: float, fn_cost: float) -> str:
    return re.sub(r"against \S+", f"against {fn_cost * counts.prevalence:.2f}", project.claim(counts, fp_cost, fn_cost))


def _tuned_on_test(model: Any, threshold: float, train: Any, test: Any) -> ek.Counts:
    sweep = _fitted_sweep(model, train, test)
    return sweep.at(sweep.threshold_for_cost(fp=1, fn=20))


def _joined(train: Any, test: Any) -> Any:
    import pandas as pd

    return pd.concat([train, test])


def _claim_without(pattern: str) -> Step:
    return lambda c, fp_cost, fn_cost: re.sub(pattern, "", project.claim(c, fp_cost, fn_cost))


def _flawed_job(flaw: str, table: Any) -> dict[str, Any]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    train, test = _split_with(table) if flaw == COPIES else project.split(table)
    models = [make_pipeline(StandardScaler(), LogisticRegression(C=C)) for C in (1, 1e-5)]
    model = models[0]
    if flaw == TEST_CHOSE_MODEL:
        model = min(models, key=lambda rival: _fitted_sweep(rival, train, test).at(0.8).cost(fp=5, fn=1))
    held_out = project.held_out_sweep(model, train)
    on_test = _fitted_sweep(model, table if flaw == LEARNED_TEST else train, test)
    tuning = {TEST_CHOSE_THRESHOLD: on_test, SKILL_IN_NOISE: _sweep(model, train)}.get(flaw, held_out)
    threshold = 0 if flaw == NO_BETTER else tuning.threshold_for_cost(fp=5, fn=1)
    expected = (on_test if flaw == TEST_IN_EXPECTED else tuning).at(threshold)
    costs = [c.cost(fp=5, fn=1) / c.total for c in (expected, on_test.at(threshold))]
    return dict(zip(PARTS, (train, test, model, threshold, *costs), strict=True))


def _made_up_labels(rng: np.random.Generator) -> tuple[Any, int, int]:
    return rng.integers(0, 2, rng.integers(1, 25)), int(rng.integers(0, 6)), int(rng.integers(0, 21))


EXERCISES = {
    "project-split": Exercise(
        project.split,
        audit=audit_split,
        hint="Use `drop_duplicates`, and then `train_test_split` with `test_size`, `stratify` and `random_state`.",
        mistakes={
            NOT_TWO_TABLES: lambda table: [_features(part) for part in project.split(table)],
            ALTERED: lambda table: project.split(_standardised(table)),
            OVERLAP: lambda table: (table, project.split(table)[1]),
            COPIES: _split_with,
            ROWS_LOST: _distinct_split(train_size=0.5),
            TEST_SIZE: _distinct_split(test_size=0.75),
            IN_ORDER: _distinct_split(shuffle=False, stratify=None),
            UNSTRATIFIED: _distinct_split(stratify=None),
            UNSEEDED: _distinct_split(random_state=None),
        },
        praise="No row is on both sides, and both sides have their share of the sick.",
    ),
    "project-baseline": Exercise(
        project.baseline_cost,
        cases=[(np.array([1, 0, 0, 0]), 1, 20), (np.array([1, 0, 0, 0, 0]), 1, 2), (np.array([1, 1, 0]), 5, 1)],
        generate=_made_up_labels,
        hint="Flagging nobody misses every 1. Flagging everybody raises a false alarm for every 0.",
        mistakes={
            "That is the cost of flagging nobody. Flagging everybody may be cheaper.": (
                lambda labels, fp_cost, fn_cost: fn_cost * labels.mean()
            ),
            "That is the cost of flagging everybody. Flagging nobody may be cheaper.": (
                lambda labels, fp_cost, fn_cost: fp_cost * (1 - labels.mean())
            ),
            "That is the total. Divide by the number of patients.": (
                lambda labels, fp_cost, fn_cost: project.baseline_cost(labels, fp_cost, fn_cost) * len(labels)
            ),
            "The costs are swapped. A sick patient who is not flagged costs `fn_cost`.": (
                lambda labels, fp_cost, fn_cost: project.baseline_cost(labels, fn_cost, fp_cost)
            ),
        },
        praise="Which rule is cheaper depends on the costs as well as on the prevalence.",
    ),
    "project-compare": Exercise(
        project.compare,
        audit=audit_compare,
        hint=(
            "For each classifier, hand `make_pipeline(StandardScaler(), classifier)` to `cross_val_score`, with "
            '`scoring="average_precision"` and a `StratifiedKFold` as `cv`. `train.drop(columns="label")` is `X`.'
        ),
        mistakes={
            NOT_A_DICT: lambda classifiers, train: max(project.compare(classifiers, train).values()),
            LABEL_LEAK: lambda classifiers, train: project.compare(classifiers, train.assign(answer=train["label"])),
            OTHER_METRIC: lambda classifiers, train: dict.fromkeys(project.compare(classifiers, train), 0.95),
            **{
                flaw: partial(_flawed_comparison, flaw)
                for flaw in (SEEN_ROWS, NO_FOLDS, OTHER_FOLDS, UNSCALED, SCALER_OUTSIDE, SCALER_REFITTED)
            },
        },
        praise="A wild value in a held-out row changed nothing that its fold learned, so your scaler is inside.",
    ),
    "project-threshold": Exercise(
        project.choose_threshold,
        audit=audit_threshold,
        hint=(
            '`cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]` gives the scores. '
            "Work out the cost at 0.01, 0.02 and so on, and keep the cheapest."
        ),
        mistakes={
            NOT_A_THRESHOLD: lambda *given: [project.choose_threshold(*given)],
            HARD_LABELS: partial(_choose_threshold_from, "predict"),
            WRONG_COLUMN: partial(_choose_threshold_from, "predict_proba"),
            COSTS_IGNORED: lambda model, train, fp, fn: project.choose_threshold(model, train, 1, 20),
            BY_FORMULA: lambda model, train, fp, fn: fp / (fp + fn),
            SEEN_ROWS: lambda model, train, fp, fn: _fitted_sweep(model, train, train).threshold_for_cost(fp=fp, fn=fn),
            COSTS_SWAPPED: lambda model, train, fp, fn: project.choose_threshold(model, train, fn, fp),
            NOT_CHEAPEST: lambda model, train, fp, fn: project.choose_threshold(model, train, 1, fn),
        },
        praise="Every score came from a model that had not seen the row, as it will in use.",
    ),
    "project-test-once": Exercise(
        project.final_counts,
        audit=audit_final_counts,
        hint="Call `fit` on the training rows and `predict_proba` on the test rows. `ek.sweep(...).at` counts.",
        mistakes={
            NOT_COUNTS: lambda *given: project.final_counts(*given).recall,
            LEARNED_TEST: lambda model, at, train, test: project.final_counts(model, at, _joined(train, test), test),
            PART_OF_TRAIN: lambda model, at, train, test: project.final_counts(model, at, train.iloc[::2], test),
            NOT_THE_TEST: lambda model, at, train, test: project.final_counts(model, at, train, train),
            AT_A_HALF: lambda model, at, train, test: project.final_counts(model, 0.5, train, test),
            RETUNED: _tuned_on_test,
            OTHER_COUNTS: lambda *given: ek.Counts(tp=0, fp=project.final_counts(*given).total, fn=0, tn=0),
        },
        praise="The test rows were scored, and had no other part in it.",
    ),
    "project-claim": Exercise(
        project.claim,
        audit=audit_claim,
        hint="`low, high = ek.wilson_interval(c.tp, c.tp + c.fn)`. In an f-string, `{low:.2f}` gives two places.",
        mistakes={
            NOT_TEXT: lambda *given: print(project.claim(*given)),
            NO_SIZE: _claim_without(r"Of \d+ test patients"),
            NO_RECALL: _claim_without(r"recall is \S+"),
            NO_INTERVAL: _claim_without(r"\(.*\)"),
            NO_COST: _claim_without(r"cost \S+"),
            NO_BASELINE: _claim_without(r"against \S+"),
            CHEAPER_BASELINE: _claim_against_flagging_nobody,
        },
        praise="The figures are all there. Whether the words around them are fair is for you to judge.",
    ),
    "project-whole-job": Exercise(
        project.whole_job,
        audit=audit_whole_job,
        hint="Follow steps 1 to 5. Until the last few lines, nothing should mention `test` but the split.",
        mistakes={
            PARTS_MISSING: lambda table: project.whole_job(table)["test_cost"],
            OTHER_COST: lambda table: project.whole_job(table) | {"test_cost": 0},
            UNSEEDED: lambda table: project.whole_job(table.sample(frac=1)),
            **{
                flaw: partial(_flawed_job, flaw)
                for flaw in (
                    COPIES,
                    LEARNED_TEST,
                    TEST_CHOSE_MODEL,
                    TEST_CHOSE_THRESHOLD,
                    TEST_IN_EXPECTED,
                    SKILL_IN_NOISE,
                    NO_BETTER,
                )
            },
        },
        praise="No leak was found, and your filter beat the baseline on mails that it had never been handed.",
    ),
}
