"""Match the names on a table's axis, such as `prob_spam`, `P(spam)` or `Spam`, to the classes."""

import re
from collections.abc import Sequence
from typing import Any

from .labels import Classes, Label

WORD_PATTERN = re.compile(r"[^\W\d_]+|[<>+]|(?:(?<![^\W_])-)?\d+")


def get_axis_names(axis: Any) -> list[Any] | None:
    """Return the names on a DataFrame's axis, or None if it has only pandas' default numbering."""
    is_default = type(axis).__name__ == "RangeIndex" and axis.name is None and (axis.start, axis.step) == (0, 1)
    return None if axis is None or is_default else list(axis)


def match_names(names: Sequence[Any], classes: Classes) -> list[Label | None]:
    """Return the class in each name, or None. The longest match wins, so `p_not_spam` is "not spam", not "spam"."""
    exact_classes = {str(label): label for label in classes}
    classes_by_words: dict[tuple[str, ...], list[Label]] = {}
    for label in classes:
        classes_by_words.setdefault(_normalize_words(label), []).append(label)
    # Beside a bare class name, extra words are not a shared prefix: next to "ham", "not spam" does not mean "spam".
    has_bare_name = any(_normalize_words(name) in classes_by_words for name in names)

    def find_class(name: Any) -> Label | None:
        words = _normalize_words(name)
        for length in range(len(words), 0, -1)[: 1 if has_bare_name else None]:
            phrases = {words[start : start + length] for start in range(len(words) - length + 1)}
            if matches := [label for phrase in phrases for label in classes_by_words.get(phrase, ())]:
                return matches[0] if len(matches) == 1 else None
        return None

    return [exact_classes.get(str(name), find_class(name)) for name in names]


def split_words(name: Any) -> tuple[str, ...]:
    """
    >>> split_words(".pred_onTime"), split_words("p-1"), split_words("P(-1.0)")
    (('pred', 'on', 'time'), ('p', '1'), ('p', '-1'))
    """
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\d)\.0\b", " ", str(name))
    return tuple(WORD_PATTERN.findall(text.casefold()))


def _normalize_words(name: Any) -> tuple[str, ...]:
    return tuple({"true": "1", "false": "0"}.get(word, word) for word in split_words(name))
