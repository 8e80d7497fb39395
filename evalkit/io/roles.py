"""The role that a column's name assigns to it. The data may veto a role, but never assigns one."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from evalkit._validation.axis_names import split_words

# For each role: words that assign it wherever they stand in a name, and generic words, which yield to those.
# A role with only generic words needs the whole name: `user` and `user_id` are groups, and `user_age` is not.
ROLE_WORDS = {
    "count": ("", "n cnt count counts freq frequency size cases total proportion 0"),
    "weight": ("", "weight weights wt wts w"),
    "model": ("", "model models classifier clf algorithm algo learner estimator method system config wflow variable"),
    "split": ("", "split subset set partition dataset"),
    "repeat": ("", "repeat repeats rep repetition seed run"),
    "fold": ("", "fold kfold resample bootstrap iteration iter"),
    "group": ("", "group groups patient subject participant person user customer student speaker"),
    "subgroup": ("", "subgroup"),
    "score": ("p prob probs proba probability probabilities logit logits", "score scores confidence"),
    "predicted": ("pred preds predict predicted prediction predictions hat yhat ypred guess", "response"),
    "actual": ("actual actuals truth true ytrue gold obs observed reference", "label labels target y class"),
    "id": ("id ids uid uuid", "row rowid rowindex idx case sample key file filename image"),
}
# The options that name a column, with their help texts.
COLUMN_OPTIONS = {
    "actual": "the true labels",
    "predicted": "the predicted labels",
    "score": "the scores",
    "id": "the case that a row tests",
    "count": "how many cases a row stands for",
    "model": "the model; each is reported separately",
    "split": "the split, such as train or test; each is reported separately",
    "repeat": "the repeat, if the same cases were tested again",
    "fold": "the cross-validation fold",
    "group": "the group of dependent rows, such as a patient",
    "weight": "the sample weights",
    "subgroup": "the subgroups to break the report down by",
    "fp_cost": "the cost of a false positive: a number or a column",
    "fn_cost": "the cost of a false negative: a number or a column",
}
FILLER_WORDS = "y label labels class id ids idx index name number num cv data case sample ground positive pos value"
NO_ROLE_WORDS = "correct right wrong error time date"  # as in pred_correct and prediction_time
# Whole names that their words would give another role or rank. They are generic.
ROLE_BY_NAME = {
    "split": "is_train is_test",
    "count": "value",  # as pandas.melt names a count
    "actual": "y_test test_y test_label test_labels test_target",
    "score": "p",
    "id": "obs_id reference_id prediction_id sample_no case_no row_no file_path image_path",
    "model": "model_type model_version model_variant model_family model_path base_model ml_model",
    "repeat": "random_seed random_state",
    None: "p_value class_weight n_pred n_preds n_predicted n_true n_obs n_actual pred_count true_count",
}
NO_COLUMN = "none"  # as in count="none"

OUTPUT_WORDS = frozenset(" ".join([*ROLE_WORDS["score"], ROLE_WORDS["predicted"][0]]).split())


class Rank(IntEnum):
    """How clearly a name assigns its role. A lower rank wins."""

    EXACT = 0  # gold_label
    QUALIFIED = 1  # actual_churn
    GENERIC = 2  # label
    QUALIFIED_GENERIC = 3  # risk_score


class Match(NamedTuple):
    role: str | None = None
    rank: Rank = Rank.EXACT
    qualifier: str = ""  # the name's other words: "tree" in both y_pred_tree and tree_prob


@lru_cache(10_000)
def match_role(name: str) -> Match:
    """
    >>> match_role("Actual_Churn").role, match_role("prob.tree").qualifier, match_role("user_age").role
    ('actual', 'tree', None)
    """
    words = split_words(name)
    core = set(words).difference(FILLER_WORDS.split())
    for role, names in ROLE_BY_NAME.items():
        if "_".join(words) in names.split():
            return Match(role, Rank.GENERIC)
    if core.intersection(NO_ROLE_WORDS.split()):
        return Match()
    for role, word_lists in ROLE_WORDS.items():
        specific, generic = (set(word_list.split()) for word_list in word_lists)
        qualifier = "_".join(word for word in words if word in core - OUTPUT_WORDS - specific)
        if specific.intersection(words):
            return Match(role, Rank.QUALIFIED if qualifier else Rank.EXACT, qualifier)
        if generic.isdisjoint(words):
            continue
        if role == "score" and (qualifier or "confidence" in words):
            return Match(role, Rank.QUALIFIED_GENERIC, qualifier)
        if role == "score" and len(words) > 1:
            return Match(role)
        if core <= generic:
            return Match(role, Rank.GENERIC)
    return Match()


def normalize_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold() or name.strip()


def find_names(names: list[str], requested: str) -> list[int]:
    """Return the indices of the columns that an option names. It may list several, as in "tree,knn"."""
    for normalize in (str.strip, normalize_name):
        if indices := [index for index, name in enumerate(names) if normalize(name) == normalize(requested)]:
            return indices
    if "," not in requested:
        return []
    parts = [find_names(names, part.strip()) for part in requested.split(",")]
    return [index for part in parts for index in part] if all(parts) else []
