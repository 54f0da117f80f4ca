import pytest

from docmill.dates import iso_date


@pytest.mark.parametrize(
    "text",
    [
        "2024-05-01",
        "2024-05-01T23:30:00-08:00",
        "2024/05/01",
        "20240501",
        "01.05.2024",
        "1 May 2024",
        "1. 5. 2024",
        "Wed, 01.05.2024",
        "10:30 01.05.2024",
        "01-MAY-2024",
        "2024-05-01 10:00:00.5Z",
        "Wed May  1 10:00:00 UTC 2024",
        "May 1st, 2024",
        "Wed, 01 May 2024 10:00:00 GMT",
    ],
)
def test_spellings_of_one_day(text):
    assert iso_date(text) == "2024-05-01"


@pytest.mark.parametrize(
    "text",
    [
        "01/05/2024",
        "2024",
        "May 2024",
        "2024-02-30",
        "2024-13-01",
        "soon",
        "1/5/24",
        "",
        "Wed 01/05/2024",
        "01 05 2024",
        "May 3-5, 2024",
        "1-5 May 2024",
        "Monday, May 2024",
    ],
)
def test_nothing_is_guessed(text):
    assert iso_date(text) is None


def test_slashes_are_read_when_only_one_order_is_possible():
    assert iso_date("25/12/2024") == iso_date("12/25/2024") == "2024-12-25"
