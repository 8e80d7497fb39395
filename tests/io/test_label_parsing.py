"""The meaning of one cell's text."""

import pytest

from evalkit.io.label_parsing import parse_label, split_label_list


@pytest.mark.parametrize(
    "texts", [("1", "1.0", "1,0", "TRUE", "1.0e+00"), ("Not spam", " not  SPAM"), ("-1", "\N{MINUS SIGN}1")]
)
def test_equivalent_texts_have_one_key(texts):
    assert len(set(map(parse_label, texts))) == 1


@pytest.mark.parametrize("text", ["", "[]", "set()", "()", "character(0)"])
def test_empty_lists(text):
    assert split_label_list(text) == []
