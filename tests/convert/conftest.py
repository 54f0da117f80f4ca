import pytest

from docmill.convert.xml import reading


@pytest.fixture(params=["whole", "streamed"])
def either_way_of_reading_xml(request, monkeypatch):
    """Small files are parsed whole, so a small sample would never meet the streaming code."""
    if request.param == "streamed":
        monkeypatch.setattr(reading, "_is_small", lambda _: False)
