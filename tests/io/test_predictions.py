"""Seeded property tests of the whole reader."""

import csv
import io
import random

from evalkit._validation.errors import OptionError
from tests.io.helpers import (
    create_workbook,
    read_table,
)


def test_european_export():
    text = "actual;predicted;score\r\nsûr;sûr;0,25\r\nrisqué;sûr;0,4\r\nsûr;sûr;0,45\r\nrisqué;risqué;0,9\r\n"
    result = read_table(text.encode("utf-8-sig"))
    assert result.labels == ("risqué", "sûr")
    assert result.scores.tolist() == [0.25, 0.4, 0.45, 0.9]


def create_random_rows(rng):
    names = rng.choice([[0, 1], [3, 5, 8], ["spam", "not spam"], ["None", "café", "a,b;c", 'say "x"']])
    pairs = [(name, name) for name in names] * 3 + [(rng.choice(names), rng.choice(names)) for _ in range(20)]
    return [(*pair, rng.randrange(1000) / 1000) for pair in rng.sample(pairs, len(pairs))]


def serialize_rows(table, rng):
    """Return `table` as a file with a random separator, encoding, quoting, column order and number format."""
    separator = rng.choice(",;\t")
    pad = rng.choice(["", " "])
    end = [""] * rng.randrange(2)
    binary = {row[0] for row in table} == {0, 1}
    format_label = rng.choice([str, lambda label: label.upper() if isinstance(label, str) else f"{label}.0"])
    format_label = rng.choice([format_label, lambda label: str(bool(label)).upper()]) if binary else format_label
    format_number = rng.choice([str, lambda x: str(x).replace(".", ","), lambda x: f"{x:.1%}", lambda x: f"{x:.3E}"])
    header = ["", rng.choice(["actual", "Y_True", "OBS"]), rng.choice(["Predicted", "y_pred"]), "Probability", "note"]
    order = [0, *rng.sample(range(1, 5), 4)][rng.randrange(2) :]
    rows = [["Results, run 3; final"], []] * rng.randrange(2) + [[header[i] for i in order] + end * rng.randrange(2)]
    for index, (actual, predicted, score) in enumerate(table):
        note = rng.choice(["", "fine", 'a "b", c; d\te', "two\nlines", "NA"])
        cells = [index, actual, format_label(predicted), format_number(score), note]
        rows += [[f"{cells[i]}{pad}" for i in order] + end] + rng.choice([[]] * 8 + [[[]], [[""] * len(order)]])
    if rng.random() < 0.1:
        return create_workbook(sheet=rows)
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    lines = text.getvalue().replace("\r\n", rng.choice(["\n", "\r\n", "\r"]))
    return lines.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def get_rows(result):
    return list(zip(result.actual.tolist(), result.predicted.tolist(), result.scores.tolist(), strict=True))


def test_random_formats_round_trip():
    for seed in range(400):
        rng = random.Random(seed)
        table = create_random_rows(rng)
        assert get_rows(read_table(serialize_rows(table, rng))) == table, seed


def test_corrupt_row_is_refused_by_line_or_read_as_written():
    refusal_count = 0
    for seed in range(400):
        rng = random.Random(seed)
        names = rng.choice([["spam", "ham"], [0, 1]])
        table = [(names[i % 2], names[i % 3 % 2], i / 50) for i in range(30)]
        lines = [list(map(str, row)) for row in table]
        row = rng.randrange(30)
        column = rng.randrange(3)
        cell = lines[row][column]
        lines[row][column : column + 1] = rng.choice(
            [
                [],
                [""],
                ["NA"],
                ["#DIV/0!"],
                [cell, cell],
                [f'"{cell}'],
                [f'"{cell}"'],
                [f" {cell}"],
                ["?"],
                [f"{cell}x"],
            ]
        )
        if column == 1 and lines[row][1] == f"{cell}x":  # an invalid prediction, which is kept as written
            table[row] = (table[row][0], f"{cell}x", table[row][2])
        try:
            assert get_rows(read_table("\n".join(["actual,predicted,score", *map(",".join, lines)]))) == table, seed
        except ValueError as error:
            assert f"line {row + 2}" in str(error).lower(), seed
            refusal_count += 1
    assert 200 < refusal_count < 400


def test_corrupt_bytes_raise_only_value_errors():
    outcomes = set()
    for seed in range(400):
        rng = random.Random(seed)
        data = bytearray(serialize_rows(create_random_rows(rng), rng))
        start = rng.randrange(len(data))
        data[start : start + rng.choice([0, 1, 5, 10**6])] = rng.randbytes(rng.randrange(4))
        try:
            result = read_table(bytes(data))
            outcomes.add(len(result.actual) > 0 and set(result.actual.tolist()) <= set(result.labels))
        except ValueError as error:
            outcomes.add(type(error))
    assert outcomes == {True, ValueError, OptionError}
