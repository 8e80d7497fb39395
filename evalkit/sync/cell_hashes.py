"""A notebook's stamp holds the hash of each cell as it was distributed. It is the base of the three-way merge."""

import hashlib
import json
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

STAMP_FORMAT = 2  # format 1 had no stamp


class CellHash(NamedTuple):
    content: str
    slide_type: str = ""
    tags: frozenset[str] = frozenset()


def hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def hash_cell(cell: Any) -> CellHash:
    content = json.dumps([cell.cell_type, cell.source.strip(), cell.get("attachments") or None], sort_keys=True)
    slide_type = cell.metadata.get("slideshow", {}).get("slide_type") or ""
    return CellHash(hash_bytes(content.encode()), slide_type, frozenset(cell.metadata.get("tags", [])))


def assign_cell_ids(notebook: Any) -> None:
    """Give every cell a unique id. Notebooks before nbformat 4.5 have none."""
    used_ids: set[str] = set()
    for cell in notebook.cells:
        cell.id = cell.get("id") or hash_cell(cell).content
        while cell.id in used_ids:
            cell.id = hash_bytes(cell.id.encode())
        used_ids.add(cell.id)
    notebook.nbformat_minor = max(notebook.get("nbformat_minor", 0), 5)


def stamp_notebook(notebook: Any) -> None:
    assign_cell_ids(notebook)
    notebook.metadata["evalkit"] = {
        "format": STAMP_FORMAT,
        "release": _get_release(),
        "cells": [":".join([cell.id, *hash_cell(cell)[:2]]) for cell in notebook.cells],
        "tags": {cell.id: sorted(cell.metadata.tags) for cell in notebook.cells if cell.metadata.get("tags")},
    }


def read_base_hashes(notebook: Any, path: Path) -> dict[str, CellHash]:
    """Return the stamp's hashes by cell id or, without a stamp, those of the most similar unstamped release.

    Raises:
        ValueError: If the stamp is damaged, or was written by a newer release.
    """
    if not (stamp := notebook.metadata.get("evalkit")):
        contents = {hash_cell(cell).content for cell in notebook.cells}
        releases = (release.get(path.name, {}) for release in _read_unstamped_releases().values())
        nearest = max(
            releases, key=lambda cells: len(contents & {*cells.values()}) / (len(contents | {*cells.values()}) or 1)
        )
        return {cell_id: CellHash(content) for cell_id, content in nearest.items()}
    try:
        if stamp["format"] <= STAMP_FORMAT and _parse_version(stamp["release"]) <= _parse_version(_get_release()):
            tags = stamp.get("tags", {})  # 0.3.0 stored none
            return {
                cell_id: CellHash(content, slide_type, frozenset(tags.get(cell_id, [])))
                for cell_id, content, slide_type in (entry.split(":") for entry in stamp["cells"])
            }
    except AttributeError, KeyError, TypeError, ValueError:
        raise ValueError(f"{path} is damaged: its evalkit metadata cannot be read.") from None
    raise ValueError(f"{path} needs a newer release of evalkit.")


@cache
def _read_unstamped_releases() -> dict[str, dict[str, dict[str, str]]]:
    return json.loads(Path(__file__).with_name("unstamped.json").read_bytes())


@cache
def _get_release() -> str:
    return version("evalkit-lessons")


def _parse_version(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)]
