"""Names on a table's axis are matched to classes."""

import pytest

from evalkit._validation.axis_names import match_names


@pytest.mark.parametrize(
    ("names", "classes", "expected"),
    [
        (["p_not_spam", "p_spam"], ("not spam", "spam"), ["not spam", "spam"]),
        (["class_10", "class_1", "class_0"], (0, 1, 10), [10, 1, 0]),
        (["p_-1", "p_1"], (-1, 1), [-1, 1]),
        (["class-1", "class-0"], (0, 1), [1, 0]),
        (["1.0", "0.0"], (0, 1), [1, 0]),
        (["prob_True", "prob_False"], (0, 1), [1, 0]),
        (["a", "A"], ("A", "a"), ["a", "A"]),
        (["prob_猫", "prob_犬"], ("犬", "猫"), ["猫", "犬"]),
        (["unworn", "new_or_worn"], ("new", "worn"), [None, None]),
    ],
)
def test_names_match_whole_words(names, classes, expected):
    assert match_names(names, classes) == expected
