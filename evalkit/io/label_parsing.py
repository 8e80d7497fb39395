"""What the text of one cell means: a label, a fraction or a list of labels."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from evalkit._validation.labels import Label, normalize_label

MISSING_PATTERN = re.compile(r"|na|n/a|nan|null|<na>|\?|--+|\.|#n/a|#[a-z/0]+[!?]")
TOTAL_PATTERN = re.compile(r"((grand|sub)?totals?|sum|mean|count|accuracy|overall):?")
FRACTION_PATTERN = re.compile(r"[+-]?(\d*[.,]\d+(e[+-]?\d+)?%?|\d+%|\d+e-\d+)")
BRACKETED_LIST_PATTERN = re.compile(r"\[(.*)\]|\{(.*)\}|(?:c|set)?\((.*)\)|character\(0\)", re.DOTALL)


def clean_text(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text)).split())


@lru_cache(10_000)
def parse_label(text: str) -> Label:
    """Return a key that is equal for all spellings of one class: 1, 1.0 and TRUE, or Spam and spam."""
    text = unicodedata.normalize("NFKC", clean_text(text)).replace("\N{MINUS SIGN}", "-")
    if integer := re.fullmatch(r"([+-]?\d{1,18})(?:\.0*|,0{1,2})?", text):
        return int(integer[1])
    if re.fullmatch(r"[+-]?\d\.?\d*[eE][+-]\d\d", text) and float(text).is_integer():  # as NumPy and R save them
        return int(float(text))
    return {"true": True, "false": False}.get(text.casefold(), normalize_label(text))


def is_fraction(text: str) -> bool:
    return (
        len(text.strip()) < 40 and isinstance(key := parse_label(text), str) and bool(FRACTION_PATTERN.fullmatch(key))
    )


def find_label(text: str, labels: Sequence[Label]) -> Label:
    """Return the one of `labels` that `text` names or, failing that, `text` itself."""
    matches = [label for label in labels if parse_label(str(label)) == parse_label(text)]
    return matches[0] if len(matches) == 1 and text not in labels else text


def split_label_list(text: str) -> list[str]:
    """
    >>> [split_label_list(text) for text in ("['a b' 'c']", "{1, 2}", "[3 4]", "a b|c", "set()")]
    [['a b', 'c'], ['1', '2'], ['3', '4'], ['a b', 'c'], []]
    """
    if brackets := BRACKETED_LIST_PATTERN.fullmatch(text.strip()):
        text = "".join(brackets.groups(""))
        if quoted := re.findall(r"""(["'])(.*?)\1""", text):
            return [label for _, label in quoted]
        text = re.sub(r"(?<=[\d.])\s+(?=-?\d)", ",", text)  # NumPy prints no commas
    return [label.strip() for label in re.split(r"[,;|]", text) if label.strip()]
