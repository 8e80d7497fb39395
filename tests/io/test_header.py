"""Finding the separator and the header row."""

import pytest

from tests.io.helpers import TEXT, assert_same_outputs, read_table


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("title", ["", "Results\n\n", "Results, run 3; final\n", "Predictions\n" * 49])
def test_header_is_found_under_title(separator, title):
    assert_same_outputs(read_table(title + TEXT.to_csv(index=False, sep=separator)), TEXT)


@pytest.mark.parametrize(
    "text",
    [
        ",sick,call\n0,secret,no\n1,no,no\n",
        "Trial 4\n\nsick;call;\nsecret;no;late, again, and, again\nno;no;\n",
        "sick,call\nsecret,TRUE\nno,TRUE\nno,FALSE\n",
        "sick,call\nsecret,TRUE\nno,FALSE\nno,FALSE\n",
        'sick call\tx\n"1"\tsecret\tno\n"2"\tno\tno\n',
        "sick,call\nsecret,no,and,more\nno,no\n",
        "secret,no,0.3\nno,no,0.8\n",
        "secret,no\nno,no\n",
    ],
)
def test_error_never_quotes_data_as_header(text):
    with pytest.raises(ValueError, match="header") as error:
        read_table(text)
    assert "secret" not in str(error.value) and ("sick" in str(error.value)) == ("sick" in text and "more" not in text)


@pytest.mark.parametrize(
    ("text", "message"), [("", "no table"), ("1,0\n0,0\n", "header row"), ("actual,predicted\n", "no rows")]
)
def test_file_without_table_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        read_table(text)
