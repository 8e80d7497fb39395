"""Tables in which a row stands for many cases."""

import pandas as pd
import pytest

import evalkit as ek
from tests.io.helpers import (
    FOLD,
    LABEL_COLUMNS,
    TEXT,
    assert_refused,
    assert_same_outputs,
    create_features,
    create_predictions,
    create_stacked_models,
    get_label_pairs,
    read_table,
)


@pytest.mark.parametrize("text_labels", [True, False])
@pytest.mark.parametrize(
    "aggregate",
    [
        lambda frame: frame[LABEL_COLUMNS].value_counts().to_csv(),
        lambda frame: frame.groupby(LABEL_COLUMNS).size().to_csv(),
        lambda frame: frame.groupby(LABEL_COLUMNS, as_index=False).size().to_csv(),
        lambda frame: frame.groupby(LABEL_COLUMNS).size().reset_index().to_csv(),
        lambda frame: pd.crosstab(frame.actual, frame.predicted).reset_index().melt("actual").to_csv(index=False),
        lambda frame: (
            frame.groupby(LABEL_COLUMNS)
            .size()
            .rename("Freq")
            .rename_axis(["Reference", "Prediction"])
            .reset_index()
            .to_csv()
        ),
        lambda frame: (
            frame.groupby(LABEL_COLUMNS).size().rename("n").reset_index().eval("percent = n / 3").to_csv(index=False)
        ),
        lambda frame: (
            frame.groupby(LABEL_COLUMNS).size().rename("N").reset_index().iloc[:, ::-1].to_csv(index=False, sep=";")
        ),
        lambda frame: frame.assign(fold=FOLD).groupby(["fold", *LABEL_COLUMNS]).size().rename("n").to_csv(),
    ],
)
def test_counts_are_expanded(aggregate, text_labels):
    table = create_predictions(text_labels=text_labels)
    result = read_table(aggregate(table))
    assert get_label_pairs(result) == get_label_pairs(table) and result.case_count == 300
    assert "count" in result.columns


def test_counts_beside_features_or_scores_need_option():
    counts = TEXT.assign(site=FOLD)[["site", *LABEL_COLUMNS]].value_counts()
    assert_refused(counts, "count", index=True)
    assert get_label_pairs(read_table(counts, index=True, count="count")) == get_label_pairs(TEXT)
    binned = TEXT.assign(score=(TEXT.score * 5).round() / 5)[["actual", "score"]]
    assert_refused(binned.value_counts(), "count", index=True)
    result = read_table(binned.value_counts(), index=True, count="count")
    assert ek.roc_auc(result.actual, result.scores, positive="spam") == ek.roc_auc(
        binned.actual, binned.score, positive="spam"
    )


def test_feature_named_count():
    frame = TEXT.assign(count=create_features().age)
    assert read_table(frame.drop(columns="score")).case_count == 300
    assert_refused(frame, "count")  # the scores make every row distinct
    assert_same_outputs(read_table(frame, count="none"), TEXT)


def test_counts_of_models_are_not_paired():
    result = read_table(create_stacked_models()[["model", *LABEL_COLUMNS]].value_counts(), index=True)
    assert not result.paired
    assert get_label_pairs(result.models["knn"]) == get_label_pairs(create_predictions(seed=1))


def test_counts_under_unknown_name_need_option():
    text = "mails,actual,predicted\n90,ham,ham\n4,ham,spam\n0,spam,ham\n6,spam,spam\n"
    assert assert_refused(text, "count", "count='mails'.*count='none'").candidates == ["mails"]
    assert read_table(text, count="mails").case_count == 100
    assert read_table(text, count="none").case_count == 4


def test_thousands_separator_in_count():
    assert read_table("actual;predicted;n;%\na;a;1.000;95\nb;b;43;4\na;b;7;1\n", count="n").case_count == 1050


@pytest.mark.parametrize(
    ("count", "message"), [("2.5", "Line 3.*no count"), ("-1", "Line 3.*0 or more"), ("9e12", "limit")]
)
def test_invalid_count_is_refused(count, message):
    with pytest.raises(ValueError, match=message):
        read_table(f"actual,predicted,n\na,a,5\na,b,{count}\nb,b,7\n")


def test_proportions_and_margins_are_refused():
    assert_refused(TEXT[LABEL_COLUMNS].value_counts(normalize=True), "weight", "'proportion'", index=True)
    with pytest.raises(ValueError, match="'All'.*total"):
        read_table(pd.crosstab(TEXT.actual, TEXT.predicted, margins=True).reset_index().melt("actual"))


COUNT_ROWS = ["benign,benign,1520", "benign,malignant,31", "malignant,benign,12", "malignant,malignant,1204"]


def test_a_misspelled_class_in_a_table_of_counts_is_refused():
    table = "\n".join(["actual,predicted,count", *COUNT_ROWS]).replace("benign", "benign.", 1)
    assert_refused(table, "labels", "misspelling of 'benign'")


def test_a_constant_column_does_not_make_counts_ambiguous():
    table = "\n".join(["actual,predicted,count,Remarks", *(f"{row},checked" for row in COUNT_ROWS)])
    assert read_table(table).case_count == 2767
