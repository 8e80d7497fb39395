"""Deal a notebook's cells out to screens, by their `slideshow` metadata. What does not fit goes on to the next."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evalkit.io.notebooks import find_headings

from . import cells
from .blocks import MOST_WORDS, ROOM, Block, blocks_of, by_screens
from .prose import cell_prose

WORDS_UNDER_A_PICTURE = 26


@dataclass
class Screen:
    heading: str
    steps: list[list[Block]] = field(default_factory=lambda: [[]])  # each waits for a key
    notes: list[str] = field(default_factory=list)

    @property
    def blocks(self) -> list[Block]:
        return [block for step in self.steps for block in step]

    @property
    def is_live(self) -> bool:
        """Then the steps take turns under the picture, instead of piling up."""
        return bool(self.blocks) and self.blocks[0].kind == "live"

    def has_room_for(self, *more: Block) -> bool:
        blocks = [*self.blocks, *more]
        return sum(block.words for block in blocks) <= MOST_WORDS and sum(block.height for block in blocks) <= ROOM


def screens_of(notebook: Any, path: Path) -> list[Screen]:
    dealer = _Dealer(path)
    is_cut = any(_slide_type(cell) in ("slide", "subslide") for cell in notebook.cells)
    for cell in notebook.cells:
        slide_type = _slide_type(cell) or ("-" if is_cut else _guessed_slide_type(cell))
        if slide_type in ("skip", "notes") or cell.cell_type == "raw" or cells.has_tag(cell, "remove-cell"):
            dealer.pass_over(cell, as_notes=slide_type == "notes" and cell.cell_type != "raw")
        else:
            dealer.deal(cell, slide_type)
    return dealer.finish()


def _slide_type(cell: Any) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type") or ""


def _guessed_slide_type(cell: Any) -> str:
    if cell.cell_type == "code":
        only_imports = all(re.match(r"(import|from) |%|$", line) for line in cell.source.splitlines())
        return "skip" if only_imports and not cell.outputs else "-"
    return "-" if cell.source.startswith("**Try") else "slide"


class _Dealer:
    def __init__(self, path: Path) -> None:
        self.path, self.section, self.fold = path, "", ""
        self.screens = [Screen("")]
        self.notes = self.screen.notes  # those of the screen that last gained a heading or a block

    @property
    def screen(self) -> Screen:
        return self.screens[-1]

    def turn(self) -> None:
        """Start a new screen, unless this one is still empty."""
        if self.screen.blocks:
            self.screens.append(Screen(""))
        self.screen.heading = self.fold or self.section

    def finish(self) -> list[Screen]:
        if len(self.screens) > 1 and not self.screen.blocks:
            self.screens[-2].notes += self.screens.pop().notes
        return self.screens

    def pass_over(self, cell: Any, as_notes: bool) -> None:
        for heading in find_headings(cell):
            self._place(Block("heading", heading))
        if as_notes and cell.cell_type == "markdown":
            self.notes.append(cell_prose(cell, self.path))
        elif as_notes:
            printed = [html for html in cells.outputs_html(cell) if not re.search('class="ek-(live|quiz)', html)]
            self.notes += [cells.code_html(cell.source), *printed]

    def deal(self, cell: Any, slide_type: str) -> None:
        if slide_type in ("slide", "subslide"):
            self.turn()
        elif slide_type == "fragment" and self.screen.blocks and not self.screen.is_live:
            self.screen.steps.append([])
        if cell.cell_type == "markdown":
            for block in blocks_of(cell_prose(cell, self.path)):
                self._place(block)
        else:
            self._deal_code(cell)

    def _deal_code(self, cell: Any) -> None:
        outputs = [block for html in cells.outputs_html(cell) for block in blocks_of(html)]
        is_picture = any(block.kind == "live" or re.search("<(img|svg)", block.html) for block in outputs)
        is_hidden = is_picture or cells.only_asks(cell) or cells.has_tag(cell, "hide-input", "output-only")
        code = [] if is_hidden else list(_code_blocks(cell.source))
        if any("ek-solution" in block.html for block in outputs):  # it waits for a key, on a screen of its own
            code, outputs = [*code, Block("fold", "Solution"), *outputs, Block("end of fold", "")], []
        elif code and Screen("").has_room_for(*code, *outputs) and not self.screen.has_room_for(*code, *outputs):
            self.turn()  # code stays with its result
        for block in code + outputs:
            self._place(block)
        if is_hidden and not cells.only_asks(cell):
            self.notes.append(cells.code_html(cell.source))

    def _place(self, block: Block) -> None:
        if block.kind == "unseen":
            self.notes.append(block.html)
        elif block.kind in ("title", "heading"):
            self.section = block.html
            self.turn()
            if block.kind == "title":  # it keeps its screen, even with nothing under it
                self.screen.steps[0].append(Block("other", "", height=ROOM // 3))
        elif block.kind in ("fold", "end of fold"):
            self.fold = block.html
            self.turn()
        elif block.kind == "text" and self.screen.is_live and "<strong>Predict" not in block.html:
            if block.html != "<p><strong>Try this.</strong></p>":  # the look of a step says that
                self.screen.steps += [[part] for part in blocks_of(block.html, WORDS_UNDER_A_PICTURE)]
        else:
            if not self.screen.has_room_for(block):
                self.turn()
            self.screen.steps[-1].append(block)
        if block.kind != "end of fold":
            self.notes = self.screen.notes


def _code_blocks(source: str) -> Iterator[Block]:
    lines = re.sub(r"(?m)^(ek\.check\(.*|\w+ = \.\.\.$)", "", source).strip().splitlines()
    for part in by_screens(lines):
        yield from blocks_of(cells.code_html(part))
