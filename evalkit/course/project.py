"""The project: one way to do each step. The notebook carries on with these, and shows them as the solutions."""

from typing import Any

import numpy as np

# Only annotations use these, and inspect.signature() evaluates annotations, so TYPE_CHECKING is not enough.
lazy from matplotlib.axes import Axes
lazy from pandas import DataFrame
lazy from sklearn.base import BaseEstimator

import evalkit as ek


def split(table: DataFrame) -> tuple[DataFrame, DataFrame]:
    from sklearn.model_selection import train_test_split

    distinct = table.drop_duplicates()
    train, test = train_test_split(distinct, test_size=0.25, stratify=distinct["label"], random_state=0)
    return train, test


def baseline_cost(labels: np.ndarray, fp_cost: float, fn_cost: float) -> float:
    prevalence = labels.mean()
    flag_nobody = fn_cost * prevalence
    flag_everybody = fp_cost * (1 - prevalence)
    return min(flag_nobody, flag_everybody)


def compare(classifiers: dict[str, BaseEstimator], train: DataFrame) -> dict[str, float]:
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    X, y = train.drop(columns="label"), train["label"]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    means = {}
    for name, classifier in classifiers.items():
        pipeline = make_pipeline(StandardScaler(), classifier)
        means[name] = cross_val_score(pipeline, X, y, cv=folds, scoring="average_precision").mean()
    return means


def choose_threshold(model: BaseEstimator, train: DataFrame, fp_cost: float, fn_cost: float) -> float:
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    X, y = train.drop(columns="label"), train["label"]
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
    sweep = ek.sweep(y, scores, positive=1)
    candidates = np.arange(1, 100) / 100
    costs = [sweep.at(threshold).cost(fp=fp_cost, fn=fn_cost) for threshold in candidates]
    return candidates[np.argmin(costs)]


def final_counts(model: BaseEstimator, threshold: float, train: DataFrame, test: DataFrame) -> ek.Counts:
    model.fit(train.drop(columns="label"), train["label"])
    scores = model.predict_proba(test.drop(columns="label"))[:, 1]
    return ek.sweep(test["label"], scores, positive=1).at(threshold)


def claim(c: ek.Counts, fp_cost: float, fn_cost: float) -> str:
    sick, healthy = c.tp + c.fn, c.fp + c.tn
    low, high = ek.wilson_interval(c.tp, sick)
    cost = (fp_cost * c.fp + fn_cost * c.fn) / c.total
    baseline = min(fp_cost * healthy, fn_cost * sick) / c.total
    return (
        f"Of {c.total} test patients, {sick} were hypothyroid. The model found {c.tp}, with {c.fp} false alarms.\n"
        f"Its recall is {c.recall:.2f} (95% interval {low:.2f} to {high:.2f}).\n"
        f"Its mistakes cost {cost:.2f} a patient, against {baseline:.2f} for the cheaper rule that needs no model."
    )


def whole_job(table: DataFrame) -> dict[str, object]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, StandardScaler

    distinct = table.drop_duplicates()
    train, test = train_test_split(distinct, test_size=0.25, stratify=distinct["label"], random_state=0)
    X, y = train.drop(columns="label"), train["label"]

    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    plain = make_pipeline(StandardScaler(), LogisticRegression())
    logged = make_pipeline(FunctionTransformer(np.log1p), StandardScaler(), LogisticRegression())
    tried = []
    for model in (plain, logged):
        scores = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
        sweep = ek.sweep(y, scores, positive=1)
        for threshold in np.arange(1, 100) / 100:
            tried.append((sweep.at(threshold).cost(fp=5, fn=1) / len(train), model, threshold))
    expected_cost, model, threshold = min(tried, key=lambda trial: trial[0])

    scores = model.fit(X, y).predict_proba(test.drop(columns="label"))[:, 1]
    counts = ek.sweep(test["label"], scores, positive=1).at(threshold)
    return {
        "train": train,
        "test": test,
        "model": model,
        "threshold": threshold,
        "expected_cost": expected_cost,
        "test_cost": counts.cost(fp=5, fn=1) / len(test),
    }


def held_out_sweep(model: BaseEstimator, train: DataFrame) -> ek.Sweep:
    """Each training row, scored by a model that did not learn from it."""
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = cross_val_predict(model, train.drop(columns="label"), train["label"], cv=folds, method="predict_proba")
    return ek.sweep(np.where(train["label"], "sick", "healthy"), scores[:, 1], positive="sick")


def show_threshold(model: BaseEstimator, train: DataFrame, threshold: float, fp_cost: float, fn_cost: float) -> Any:
    sweep = held_out_sweep(model, train)
    c = sweep.at(threshold)
    cost, usual = (sweep.at(at).cost(fp=fp_cost, fn=fn_cost) / len(train) for at in (threshold, 0.5))

    def draw(ax: Axes) -> str:
        ek.plot.threshold(sweep, threshold, ax, words={"TP": "found"}, stops=[0, 0.01, 0.05, 0.5, 1])
        return (
            f"Flagging scores of {threshold:.3g} or more: TP {c.tp}, FP {c.fp}, FN {c.fn}, TN {c.tn:,}. "
            f"That costs {cost:.2f} a patient. A threshold of 0.5 would cost {usual:.2f}."
        )

    return ek.live(draw, figsize=(7.5, 3.4))
