import pytest
from hypothesis import settings
from projects import SHARED, Project
from sites import Site

from docmill.enrich.entities import models

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the real test files in ../shared are absent")
    return SHARED


@pytest.fixture(scope="session")
def model():
    return models.fetch("en_core_web_md")


@pytest.fixture(scope="session")
def small_model():
    return models.fetch("en_core_web_sm")


@pytest.fixture
def site():
    with Site() as server:
        yield server
        server.shutdown()


@pytest.fixture
def other_site():
    with Site() as server:
        yield server
        server.shutdown()
