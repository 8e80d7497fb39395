"""Read a model's predictions from the file that a person, a script or a spreadsheet saved.

Names and options assign each column its role (`roles`). The data may veto an assignment, and never makes one.
"""

from numbers import Real
from pathlib import Path

from evalkit._validation.arrays import Column
from evalkit._validation.labels import validate_classes

from .assembly import build_result
from .checks import check_layout, check_not_matrix
from .header import find_header
from .joining import join_truth
from .label_columns import parse_label_columns
from .outputs import assign_label_columns, assign_models
from .results import Predictions, SeveralModels
from .roles import COLUMN_OPTIONS
from .rows import assign_row_columns
from .sources import Source, create_tokenizers
from .table import TextTable


def read_predictions(
    path: Source,
    *,
    actual: str | None = None,
    predicted: str | None = None,
    score: str | None = None,
    labels: Column | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    truth: Source | None = None,
    id: str | None = None,
    count: str | None = None,
    model: str | None = None,
    split: str | None = None,
    repeat: str | None = None,
    fold: str | None = None,
    group: str | None = None,
    weight: str | None = None,
    subgroup: str | None = None,
    fp_cost: float | str | None = None,
    fn_cost: float | str | None = None,
) -> Predictions | SeveralModels:
    """Read predictions for `ek.report`. Columns with usual names need no option, and "none" leaves a role empty.

    Args:
        path: A CSV, TSV, JSON, JSON lines, xlsx or Parquet file, as a path or a binary file; or a data frame.
        actual: The column of true labels.
        predicted: The column of predicted labels, or several models' columns, as in "tree,knn".
        score: The column of scores, or several.
        labels: Every class, in order.
        sheet: The sheet of a workbook.
        encoding: The text encoding, such as "cp1251".
        truth: A second file with the true labels, which is joined by id.
        id: The column that identifies a case.
        count: The column with the number of cases that each row stands for.
        model: The column that names each row's model. Each model gets its own result.
        split: The column that names each row's split, such as train or test. Each split gets its own result.
        repeat: The column that numbers repeated tests of the same cases.
        fold: The column with each row's cross-validation fold.
        group: The column that names dependent rows, such as a patient.
        weight: The column of sample weights.
        subgroup: The column by whose values the report is broken down.
        fp_cost: The cost of an error on a negative row: a number, or the name of a column.
        fn_cost: The same for a positive row.

    Raises:
        OptionError: If the file is ambiguous. Its `option` settles that, and `candidates` lists the columns.

    >>> import io
    >>> p = read_predictions(io.BytesIO(b"Truth;Probability\\nspam;0,9\\nham;20%"))
    >>> p.actual.tolist(), p.scores.tolist()
    (['spam', 'ham'], [0.9, 0.2])
    """
    arguments = {name: value for name, value in locals().items() if value is not None}
    costs = {name: value for name, value in arguments.items() if name.endswith("_cost") and isinstance(value, Real)}
    options = {role: str(arguments[role]) for role in COLUMN_OPTIONS if role in arguments and role not in costs}
    table = TextTable(find_header(create_tokenizers(path, encoding), options, sheet))
    if truth is None:
        table.apply_options(options)
        if not table.get_columns("predicted") and not table.get_candidates("predicted"):
            check_not_matrix(table)
    else:
        truth_header = find_header(create_tokenizers(truth, encoding), options, None)
        join_truth(table, TextTable(truth_header, " of the truth"), options)
    assign_label_columns(table)
    label_columns = table.get_columns("actual") + table.get_columns("predicted")
    classes, label_arrays = parse_label_columns(label_columns, None if labels is None else validate_classes(labels))
    models = assign_models(table, classes)
    check_layout(table, labels is not None)
    assign_row_columns(table)
    result = build_result(table, classes, dict(zip(label_columns, label_arrays, strict=True)), models, costs)
    for each in (result, *getattr(result, "models", {}).values()):
        each.source = Path(path).name if isinstance(path, str | Path) else ""
    return result
