"""Three-way merge of a learner's notebook (local) with the course's (upstream). Cells are merged whole."""

import copy
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Any

from nbformat.v4 import new_markdown_cell

from evalkit.player.reopening import WIDGET_MIME_TYPE

from .cell_hashes import CellHash, assign_cell_ids, hash_bytes, hash_cell

CONFLICT_NOTE = (
    "*You changed the next cell, and so has the lesson. Yours comes first, and then the lesson's new version.*"
)
REMOVAL_NOTE = "*The lesson no longer has the next part. It is kept because you had worked on it.*"


def merge_notebooks(local: Any, upstream: Any, base: dict[str, CellHash]) -> Any:
    """`base` has the hashes of `upstream` at the time that `local` was copied from it."""
    result = copy.deepcopy(upstream)
    replacements, insertions = _align_cells(local.cells, result.cells, base)
    cells = insertions[None]
    for cell in result.cells:
        # A cell that the learner deleted returns only if it has changed upstream.
        is_changed = cell.id not in base or _is_modified(cell, base[cell.id])
        cells += replacements.get(cell.id, [cell] * is_changed) + insertions[cell.id]
    result.cells = cells
    result.metadata |= local.metadata | {"evalkit": upstream.metadata.evalkit}
    assign_cell_ids(result)
    remove_stateless_views(result)
    return result


def remove_stateless_views(notebook: Any) -> None:
    """Without saved widget state, a view would display an error instead of its static HTML."""
    for cell in notebook.cells if "widgets" not in notebook.metadata else []:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_MIME_TYPE, None)


def match_base_ids(cells: list[Any], base: dict[str, CellHash]) -> list[str | None]:
    """Return each cell's id in `base`, or None if the learner added it. Cut and paste changes an id."""
    cell_ids = {cell.get("id") for cell in cells}
    missing_ids = {entry.content: cell_id for cell_id, entry in base.items() if cell_id not in cell_ids}
    base_ids: list[str | None] = []
    for cell in cells:
        has_base_id = cell.get("id") in base and cell.id not in base_ids
        base_ids.append(cell.id if has_base_id else missing_ids.pop(hash_cell(cell).content, None))
    return base_ids


def _align_cells(local: list[Any], upstream: list[Any], base: dict[str, CellHash]) -> tuple[dict[str, Any], Any]:
    """Return, by upstream cell id, the cells that replace that cell and the local cells to insert after it."""
    indices = {cell.id: index for index, cell in enumerate(upstream)}
    base_ids = match_base_ids(local, base)
    order = list(filter(None, base_ids))
    blocks = SequenceMatcher(None, order, list(base), autojunk=False).get_matching_blocks()
    unmoved_ids = {cell_id for start, _, length in blocks for cell_id in order[start : start + length]}
    replacements: dict[str, list[Any]] = {}
    insertions = defaultdict[str | None, list[Any]](list)
    anchor_id = None
    previous_text = ""
    for cell, base_id in zip(local, base_ids, strict=True):
        if base_id is None:
            cell.id = hash_bytes(cell.id.encode()) if cell.get("id") in indices else cell.get("id")
            insertions[anchor_id].append(cell)
            continue
        is_edited = _is_modified(cell, base[base_id])
        if base_id in indices:
            merged = _merge_cell(cell, upstream[indices[base_id]], base[base_id])
            if base_id in unmoved_ids:
                replacements[base_id] = merged
                anchor_id = _find_anchor_id(upstream[indices[base_id] :], base)
            else:
                replacements[base_id] = []
                insertions[anchor_id] += merged
        elif is_edited:
            note = _create_note(REMOVAL_NOTE + _extract_statement(previous_text, upstream))
            insertions[anchor_id] += [note, _detach_cell(cell)]
        previous_text = cell.source if cell.cell_type == "markdown" and not is_edited else ""
    return replacements, insertions


def _is_modified(cell: Any, base: CellHash) -> bool:
    return hash_cell(cell).content != base.content


def _extract_statement(text: str, upstream: list[Any]) -> str:
    """Return the exercise statement that ends `text`, unless `upstream` still has it."""
    statement = "".join(text.rpartition("**Exercise")[1:])
    return "" if not statement or any(statement in cell.source for cell in upstream) else f"\n\n{statement}"


def _find_anchor_id(cells: list[Any], base: dict[str, CellHash]) -> str:
    """Return the id of `cells[0]` or, if its text was split into new cells, of the last of those."""
    first = cells[0]
    if first.cell_type != "markdown" or not _is_modified(first, base[first.id]):
        return first.id
    return [first, *takewhile(lambda cell: cell.id not in base, cells[1:])][-1].id


def _merge_cell(local: Any, upstream: Any, base: CellHash) -> list[Any]:
    local_hash = hash_cell(local)
    upstream_hash = hash_cell(upstream)
    if len({base.content, local_hash.content, upstream_hash.content}) == 3:
        return [_create_note(CONFLICT_NOTE), _detach_cell(local), upstream]  # later cells need upstream to run last
    metadata = upstream.metadata | local.metadata
    if local_hash.slide_type == base.slide_type:
        metadata["slideshow"] = {"slide_type": upstream_hash.slide_type}
    if local_hash.tags or upstream_hash.tags:
        metadata["tags"] = sorted(
            (local_hash.tags | upstream_hash.tags) - base.tags | local_hash.tags & upstream_hash.tags
        )
    if local_hash.content == upstream_hash.content:
        # A widget view with no static HTML, as 0.1.0 saved, displays nothing once its kernel has stopped.
        bundles = [output.get("data", {}) for output in local.get("outputs", [])]
        keep_local = any(
            WIDGET_MIME_TYPE not in bundle or "text/html" in bundle or not upstream.outputs for bundle in bundles
        )
    else:
        keep_local = local_hash.content != base.content
    cell = local if keep_local else upstream
    cell.update(id=upstream.id, metadata=metadata)
    return [cell]


def _detach_cell(cell: Any) -> Any:
    cell.id = None
    if cell.cell_type == "code":  # it was written for the base version, and must not stop Run All
        cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "raises-exception"})
    return cell


def _create_note(text: str) -> Any:
    return _detach_cell(new_markdown_cell(text, metadata={"slideshow": {"slide_type": "skip"}}))
