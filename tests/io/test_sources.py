"""Reading text, JSON and data frames, and the limits on their size."""

import csv
import io
import json
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

import evalkit as ek
from evalkit.io import sources
from tests.io.helpers import (
    BODY,
    LABEL_COLUMNS,
    TEXT,
    assert_refused,
    assert_same_outputs,
    create_repeats,
    create_stacked_models,
    read_table,
)


@pytest.mark.parametrize(("encoding", "word"), [("cp1251", "спам"), ("shift_jis", "迷惑"), ("utf-16-le", "é")])
def test_encoding_option(encoding, word):
    data = f"label,pred\n{word},{word}\nok,ok\n".encode(encoding)
    assert read_table(data, encoding=encoding).actual.tolist() == [word, "ok"]
    for invalid_encoding in ("ascii", "klingon"):
        assert_refused(data, "encoding", encoding=invalid_encoding)


def test_binary_file_is_refused():
    assert_refused(b"\xd0\xcf\x11\xe0\0\0", "encoding", "neither text nor")


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize("between", [0, 3])
@pytest.mark.parametrize("text_first", [True, False])
def test_unescaped_quotes_are_refused(separator, between, text_first):
    rows = [["review", "label", "pred"], ["fine", "a", "a"], ['"So', "a", "b"], *[["x", "b", "b"]] * between]
    rows += [['it goes"', "b", "a"], ["end", "b", "b"]]
    with pytest.raises(ValueError, match="Line 3 opens a quote"):
        read_table("\n".join(separator.join(row if text_first else row[::-1]) for row in rows))


def test_unclosed_quote_is_refused():
    with pytest.raises(ValueError, match="Line 2 opens a quote"):
        read_table('label,pred,note\n1,1,"open\n0,0,fine\n1,0,"again\n')


def test_quoted_line_breaks_and_long_cells_are_read(monkeypatch):
    get_limit = csv.field_size_limit
    limit = csv.field_size_limit()
    monkeypatch.delattr(csv, "field_size_limit")
    text = f'text,label,pred\n"Dear Al, Bo, Cy\nwell, well, well\nbye",a,b\n{"x" * 200_000},b,b\n'
    assert read_table(text).actual.tolist() == ["a", "b"]
    assert get_limit() == limit < 200_000


def test_json_lines():
    assert_same_outputs(read_table(TEXT.assign(text='a "b",\nc').to_json(orient="records", lines=True)), TEXT)
    records = [{"gold": a, "pred": result, "prob": s, "more": {"x": [1]}} for a, result, s in TEXT.to_numpy()]
    assert_same_outputs(read_table("\ufeff" + "\r\n\r\n".join(map(json.dumps, records))), TEXT)
    assert read_table('{"label": 1, "pred": 1, "probs": [0.2, 0.8]}').unused_columns == ["probs"]
    for line in ('{"label": "a"}', '{"label": "a", "pred": null}', "{}", '{"label": "a", ', "[1]"):
        with pytest.raises(ValueError, match="Line 2"):
            read_table('{"label": "a", "pred": "a"}\n' + line)


@pytest.mark.parametrize("indent", [0, 2])
def test_json_array(indent):
    assert_same_outputs(read_table(TEXT.to_json(orient="records", indent=indent)), TEXT)
    with pytest.raises(ValueError, match="Object 2.*missing"):
        read_table(json.dumps([{"label": "a", "pred": "a"}, {"pred": "a"}], indent=indent))


def test_data_frames():
    assert_same_outputs(ek.read_predictions(TEXT), TEXT)
    assert_same_outputs(ek.read_predictions(TEXT.astype({"actual": "category"}).set_index("predicted")), TEXT)
    assert ek.read_predictions(create_repeats().set_index(["id", "repeat"])).case_count == 300
    assert ek.read_predictions(TEXT[LABEL_COLUMNS].value_counts()).case_count == 300
    assert ek.read_predictions(create_stacked_models()).paired


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, ""])
def test_missing_value_in_data_frame_is_refused(missing):
    with pytest.raises(ValueError, match=r"Row 1 \(counting from 0\).*missing"):
        ek.read_predictions(pd.DataFrame({"actual": ["a", missing], "predicted": ["a", missing]}, dtype=object))


def test_object_with_to_pandas():
    class Dataset:
        def to_pandas(self):
            return TEXT

    assert_same_outputs(ek.read_predictions(Dataset()), TEXT)


@pytest.mark.skipif(bool(find_spec("pyarrow") or find_spec("fastparquet")), reason="a Parquet engine is installed")
def test_parquet_without_engine_names_package():
    with pytest.raises(ValueError, match="pip install pyarrow"):
        read_table(b"PAR1\0\0\0\0PAR1")


def test_unreadable_sources_name_cause(tmp_path):
    for source, message in [
        (tmp_path, "directory.*Spark"),
        (io.StringIO(BODY), "text mode"),
        ([1], "Cannot read a list"),
    ]:
        with pytest.raises(ValueError, match=message):
            ek.read_predictions(source)


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_LINE_COUNT", "100 lines, the limit"), ("MAX_BYTE_COUNT", "GB, the limit")]
)
def test_size_limits(monkeypatch, limit, message):
    monkeypatch.setattr(sources, limit, 100)
    with pytest.raises(ValueError, match=message):
        read_table("label,pred\n" + "1,1\n" * 300)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.to_json(),
        TEXT.to_json(indent=2),
        TEXT.to_json(orient="split"),
        json.dumps(TEXT.to_dict("list")),
        TEXT.to_csv(sep=" ", quoting=csv.QUOTE_NONNUMERIC, index_label=False),
        TEXT.to_csv(index=False, lineterminator=" " * 100 + "\n"),
    ],
    ids=["to_json", "indented", "split", "lists", "write.table", "padded"],
)
def test_columns_in_json_and_spaces_between_cells_are_read(content):
    assert_same_outputs(read_table(content), TEXT)


def test_json_columns_of_different_lengths_are_refused():
    with pytest.raises(ValueError, match="different lengths"):
        read_table('{"actual": ["a", "b"], "predicted": ["a"]}')
