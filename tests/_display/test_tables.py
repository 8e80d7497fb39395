"""Formatting of table cells."""

from evalkit._display.tables import format_count, format_value


def test_rounding_never_gives_zero_or_one():
    text = [format_value(value) for value in (0.99996, 0.0004, 1.0, 0.0, -1e-9, 0.9994)]
    assert text == ["0.99996", "0.0004", "1.000", "0.000", "0.000", "0.999"]


def test_weight_sums_are_formatted_without_rounding_noise():
    assert [format_count(count) for count in (3, 0.1 + 0.2, 12.345678, 1234567)] == ["3", "0.3", "12.35", "1,234,567"]
