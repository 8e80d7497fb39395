"""The sheets of an xlsx workbook as rows of text. Error cells and uncalculated formulas stay visible."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, CellError

MAX_CELL_COUNT = 50_000_000
MAX_UNPACKED_BYTE_COUNT = 10**9
_FILLED_CELL = re.compile(rb'<c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</c>)')
_DISTANT_CELL = re.compile(rb'r="(?:[A-Z]{2}|[A-Z]\d{8})')  # past column Z, or far past a spreadsheet's last row
# A formula whose saved value is the empty text has t="str".
_UNCALCULATED_CELL = re.compile(
    rb'<c (?![^>]*t="str")[^>]*?\b(r="\w+")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_MARKED_CELL = rb'<c \1 t="str"><v>#FORMULA NEVER CALCULATED!</v></c>'


def open_sheets(data: bytes) -> list[CalamineSheet]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        is_small = sum(part.file_size for part in archive.infolist()) <= MAX_UNPACKED_BYTE_COUNT
        if is_small and not any(_has_too_many_cells(archive.read(name)) for name in archive.namelist()):
            workbook = CalamineWorkbook.from_filelike(_mark_uncalculated_formulas(archive) or io.BytesIO(data))
            return [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names]
    except Exception as error:  # a damaged archive raises many types
        raise ValueError(f"The file is not a readable workbook ({error}). Save it again, as xlsx or CSV.") from None
    raise ValueError(
        f"The workbook passes the limit of {MAX_CELL_COUNT:,} cells a sheet, or 1 GB unpacked. Save it as CSV."
    )


def iterate_sheet_rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    rows: Any = () if sheet.start is None else sheet.iter_rows(preserve_errors=True)
    for line, row in enumerate(rows, 1):
        yield line, [cell if isinstance(cell, str) else _format_cell(cell) for cell in row]


def _format_cell(cell: Any) -> str:
    return cell.value if isinstance(cell, CellError) else str(cell).removesuffix(".0")


def _has_too_many_cells(xml: bytes) -> bool:
    """A sheet is loaded as a full grid, so one value far down and to the right would exhaust the memory."""
    if not _DISTANT_CELL.search(xml):
        return False
    width = 0
    for cell in _FILLED_CELL.finditer(xml):  # the stated dimension would include empty cells that only have a style
        width = max(width, sum(26**power * (letter - ord("A") + 1) for power, letter in enumerate(cell[1][::-1])))
        if width * int(cell[2]) > MAX_CELL_COUNT:
            return True
    return False


def _mark_uncalculated_formulas(original: zipfile.ZipFile) -> io.BytesIO | None:
    """A script that writes formulas does not calculate them, and calamine would read such cells as empty."""
    if not any(b"</f>" in original.read(name) for name in original.namelist()):
        return None
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in original.namelist():
            archive.writestr(name, _UNCALCULATED_CELL.sub(_MARKED_CELL, original.read(name)))
    file.seek(0)
    return file
