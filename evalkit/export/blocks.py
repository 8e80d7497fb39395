"""Cut HTML into blocks that each fit on a slide, and estimate the room that they take."""

import copy
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from bs4 import BeautifulSoup, Comment, Tag

MOST_WORDS, ROOM = 64, 620  # to a screen. Heights are in pixels, as slides.css gives them at 1024 by 720
LINE, LETTERS = 40, 60  # a line of prose: its height, and how many letters it holds
SMALL_LINE, SMALL_LETTERS = 27, 78  # the same for code and tables
LINES_A_SCREEN = 16
GAP, PICTURE, FORMULA = 24, 440, 110


class Block(NamedTuple):
    kind: str  # "title", "heading", "fold", "end of fold", "text", "live", "unseen" or "other"
    html: str
    words: int = 0
    height: int = 0


def blocks_of(html: str, most_words: int = MOST_WORDS) -> Iterator[Block]:
    if html.startswith('<figure class="ek-live"'):  # its frames are too long to parse
        yield Block("live", html, height=ROOM)
        return
    soup = BeautifulSoup(html, "html.parser")
    for link in soup.select("a:not([href^=http])"):  # the other notebooks are not there to link to
        link.unwrap()
    for node in list(soup.children):
        if isinstance(node, Tag):
            yield from _blocks(node, most_words)
        elif not isinstance(node, Comment) and node.text.strip():
            yield from _blocks(node.wrap(soup.new_tag("p")), most_words)


def _blocks(tag: Any, most_words: int) -> Iterator[Block]:
    if re.fullmatch(r"h[1-6]", tag.name):
        yield Block("title" if tag.name == "h1" else "heading", tag.get_text())
    elif tag.name in ("style", "script"):
        yield Block("unseen", str(tag))
    elif tag.name == "pre" and len(lines := tag.get_text().splitlines()) > LINES_A_SCREEN:
        for part in by_screens(lines):
            tag.string = part
            yield Block("other", str(tag), _words(tag), _height(tag))
    elif tag.name == "details":
        yield Block("fold", tag.summary.extract().get_text() if tag.summary else "")
        yield from blocks_of(tag.decode_contents())
        yield Block("end of fold", "")
    elif tag.name in ("ul", "ol"):
        for number, item in enumerate(tag("li", recursive=False), int(tag.get("start", 1))):
            for part in _by_sentences(item.p if len(item("p")) == 1 and not item.ul else item, most_words):
                yield _text(part, f'<{tag.name} start="{number}"><li>{part.decode_contents()}</li></{tag.name}>')
    elif tag.name == "p" and not tag.select("img, .formula"):
        yield from (_text(part, str(part)) for part in _by_sentences(tag, most_words))
    elif tag.select_one("tbody tr + tr") and not tag.select("input"):
        yield from _by_rows(tag)
    elif (code := tag if tag.name == "pre" else tag.pre) and _is_short(code.get_text()):
        code["class"] = "short"
        yield Block("other", str(tag), _words(tag), _lines(tag.get_text(), LETTERS) * LINE + 2 * GAP)
    else:
        yield Block("other", str(tag), _words(tag), _height(tag))


def by_screens(lines: list[str]) -> list[str]:
    return ["\n".join(lines[start : start + LINES_A_SCREEN]) for start in range(0, len(lines), LINES_A_SCREEN)]


def _is_short(code: str) -> bool:
    """Then it can be set as large as prose."""
    lines = code.splitlines()
    return len(lines) <= 8 and all(len(line) <= LETTERS for line in lines)


def _text(tag: Any, html: str) -> Block:
    return Block("text", html, _words(tag), _lines(tag.get_text(), LETTERS) * LINE + GAP)


def _by_sentences(tag: Any, most_words: int) -> list[Any]:
    """As few parts as will do, of about equal length."""
    if _words(tag) <= most_words:
        return [tag]
    sentences = [copy.copy(tag)]
    sentences[0].clear()
    blank = copy.copy(sentences[0])
    for node in list(tag.children):
        first, *others = [node] if isinstance(node, Tag) else re.split(r"(?<=[.?!] )(?![a-z])", node)
        sentences[-1].append(copy.copy(first))
        for text in others:
            sentences.append(copy.copy(blank))
            sentences[-1].append(text)
    parts, share = sentences[:1], _words(tag) / math.ceil(_words(tag) / most_words)
    for sentence in sentences[1:]:
        if _words(parts[-1]) >= share or _words(parts[-1]) + _words(sentence) > most_words:
            parts.append(sentence)
        else:
            parts[-1].extend(list(sentence.children))
    return parts


def _by_rows(tag: Any) -> Iterator[Block]:
    """A long table goes on under the same headings."""
    body = tag.select_one("tbody")
    for row in [row.extract() for row in body("tr", recursive=False)]:
        body.append(row)
        if len(body("tr")) > 1 and (_words(tag) > MOST_WORDS or _height(tag) > ROOM):
            row.extract()
            yield Block("other", str(tag), _words(tag), _height(tag))
            body.clear()
            body.append(row)
    yield Block("other", str(tag), _words(tag), _height(tag))


def _words(tag: Any) -> int:
    """Numbers, symbols and the labels of a picture are looked at, not read. A line of code counts as three."""
    prose = "".join(text for text in tag.strings if not text.find_parent(["svg", "math", "pre"]))
    code = sum(len(part.get_text().splitlines()) for part in ([tag] if tag.name == "pre" else tag("pre")))
    return sum(bool(re.search(r"[^\W\d_]", word)) for word in prose.split()) + 3 * code


def _lines(text: str, letters: int) -> int:
    return sum(max(1, math.ceil(len(line) / letters)) for line in text.strip("\n").split("\n"))


def _height(tag: Any) -> int:
    def has(selector: str) -> bool:
        return bool(tag.css.match(selector) or tag.select(selector))

    if has(".ek-quiz, .ek-problem"):
        return ROOM
    if has("img, svg"):
        return PICTURE + GAP
    if has(".formula"):
        return FORMULA * math.ceil(len(tag("math")) / 2)
    if has("tr"):
        rows = [[cell.get_text() for cell in row(["td", "th"])] for row in tag("tr")]
        around = sum(_lines(text.get_text(), SMALL_LETTERS) for text in tag(["p", "caption"]))
        return around * LINE + sum(_lines(" ".join(row), LETTERS) * SMALL_LINE + 12 for row in rows) + GAP
    if has("pre"):
        return _lines(tag.get_text(), SMALL_LETTERS) * SMALL_LINE + 2 * GAP
    return _lines(tag.get_text(), LETTERS) * LINE + GAP
