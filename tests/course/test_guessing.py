"""No rule about an option's length, wording or place answers the course's questions much better than chance."""

import re
from statistics import mean, median

import pytest

from evalkit import Option, Question
from evalkit.widgets.api import iterate_course_items

QUESTIONS = [question for _, question in iterate_course_items(Question)]
MARGIN = 0.10
WORDINGS = {
    "because": r"\bbecause\b",
    "a reason": r"\b(because|since|as|so that)\b|:",
    "a hedge": r"\b(depends?|cannot tell|too close|may|might|could|probably|likely|tends?|about|nearly|mostly|if)\b",
    "it depends": r"\b(depends?|cannot tell|too close)\b",
    "an absolute": r"\b(always|never|all|any|every\w*|none|nothing|nowhere|only|alone|must|just|whole|full)\b",
    "yes": r"^yes\b",
    "no": r"^no\b",
    "a negation": r"\b(no|not|never|none|nothing|nowhere|neither|cannot)\b",
    "a digit": r"\d",
    "a comma": r",",
}


def words(text):
    return re.findall(r"\w+(?:[.,']\w+)*", text.lower())


def overlap(one, other):
    one, other = set(words(one)), set(words(other))
    return len(one & other) / len(one | other)


def shared(one, other):
    return len(set(words(one)) & set(words(other)))


def middling(sizes):
    return [-abs(size - median(sizes)) for size in sizes]


def with_the_others(measure):
    return lambda stem, texts: [sum(measure(text, other) for other in texts if other != text) for text in texts]


def wording(pattern):
    return lambda stem, texts: [bool(re.search(pattern, text, re.IGNORECASE)) for text in texts]


def place(index):
    return lambda stem, texts: [i == index for i in range(len(texts))]


# A rule rates each option, given the question's text and all the options' texts. It favours those it rates highest.
RULES = {
    "most characters": lambda stem, texts: [len(text) for text in texts],
    "fewest characters": lambda stem, texts: [-len(text) for text in texts],
    "middling characters": lambda stem, texts: middling([len(text) for text in texts]),
    "most words": lambda stem, texts: [len(words(text)) for text in texts],
    "fewest words": lambda stem, texts: [-len(words(text)) for text in texts],
    "middling words": lambda stem, texts: middling([len(words(text)) for text in texts]),
    "first": place(0),
    "second": place(1),
    "third": place(2),
    "fourth": place(3),
    "last": lambda stem, texts: list(range(len(texts))),
    "at neither end": lambda stem, texts: [0 < i < len(texts) - 1 for i in range(len(texts))],
    "most words from the stem": lambda stem, texts: [shared(text, stem) for text in texts],
    "fewest words from the stem": lambda stem, texts: [-shared(text, stem) for text in texts],
    "most like the stem": lambda stem, texts: [overlap(text, stem) for text in texts],
    "most words from the others": with_the_others(shared),
    "most like the others": with_the_others(overlap),
    "least like the others": with_the_others(lambda one, other: -overlap(one, other)),
    **{name: wording(pattern) for name, pattern in WORDINGS.items()},
}


def expected_score(question, rule, picking):
    """Guess evenly among the options that the rule favours, or among the rest. With none left, guess among all."""
    ratings = rule(question.text, [option.text for option in question.options])
    favoured = [rating == pytest.approx(max(ratings)) for rating in ratings]
    left = [option for option, is_favoured in zip(question.options, favoured, strict=True) if is_favoured == picking]
    return mean(option.right for option in left or question.options)


def gain(questions, rule, picking):
    return mean(expected_score(question, rule, picking) - 1 / len(question.options) for question in questions)


@pytest.mark.parametrize("picking", [True, False], ids=["picking", "avoiding"])
@pytest.mark.parametrize("name", RULES)
def test_no_rule_beats_chance(name, picking):
    assert gain(QUESTIONS, RULES[name], picking) <= MARGIN


def test_a_giveaway_is_noticed_and_a_tie_is_split():
    question = Question("?", [Option("Up.", "a", right=True), Option("In.", "b"), Option("Down, because.", "c")])
    assert expected_score(question, RULES["fewest characters"], picking=True) == 1 / 2
    assert expected_score(question, RULES["fewest characters"], picking=False) == 0
    assert gain([question], RULES["because"], picking=False) > MARGIN
    assert gain([question], RULES["a digit"], picking=True) == gain([question], RULES["a digit"], picking=False) == 0


def test_all_options_say_because_or_none_does():
    for question in QUESTIONS:
        assert len({"because" in option.text for option in question.options}) == 1, question.text


def test_no_option_is_twice_as_long_as_another():
    for question in QUESTIONS:
        lengths = [len(option.text) for option in question.options]
        assert max(lengths) < 2 * min(lengths), question.text


def test_it_depends_is_sometimes_wrong():
    options = [option for question in QUESTIONS for option in question.options]
    assert any(re.search(WORDINGS["it depends"], option.text) and not option.right for option in options)
