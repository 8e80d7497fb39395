"""Decimal commas, thousands separators and percent signs."""

import numpy as np
import pytest

from tests.io.helpers import assert_refused, read_table


@pytest.mark.parametrize(
    ("cells", "scores"),
    [
        (["1.234,5", "2.000", "-0,5"], [1234.5, 2000, -0.5]),
        (["1,234.5", "2,000", "7"], [1234.5, 2000, 7]),
        (["1,234", "0,500"], [1.234, 0.5]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["85,3 %", "0,25", "1E-03"], [0.853, 0.25, 0.001]),
        (["\N{MINUS SIGN}1.5", "Inf", "0,25"], [-1.5, np.inf, 0.25]),
    ],
)
def test_number_formats(cells, scores):
    assert read_table("label;score\n" + "".join(f"a;{cell}\n" for cell in cells)).scores.tolist() == scores


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["0.7", "NA"], "Line 3.*'NA'.*not a number"),
        (["0.7", ""], "Line 3.*not a number"),
        (["1,234", "2,500"], "Line 2.*decimals or thousands"),
        (["85%", "20"], "Line 3.*percent"),
    ],
)
def test_invalid_numbers_are_refused(cells, message):
    with pytest.raises(ValueError, match=message):
        read_table("label;score\n1;{}\n0;{}\n".format(*cells))


@pytest.mark.parametrize("cell", ["-1", "inf", "NA"])
def test_invalid_weight_is_refused(cell):
    assert_refused(f"label,pred,sample_weight\n1,1,2\n0,1,{cell}\n", "weight", "Line 3")
