import contextlib
import os
import shutil

import pytest
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

import pageimprover_site.celery  # noqa: F401
from harness import fabricate, servers
from harness.installation import Installation
from harness.photographs import write_book

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
hypothesis_settings.load_profile("seeded")


@contextlib.contextmanager
def needing_program(start):
    try:
        with start() as started:
            yield started
    except servers.MissingProgramError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "stored"


@pytest.fixture(scope="session")
def rendered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rendered")
    return folder, write_book(folder, 9)


@pytest.fixture
def labels(rendered):
    return rendered[1]


@pytest.fixture
def folder(rendered, tmp_path):
    """A cover and nine spreads."""
    return shutil.copytree(rendered[0], tmp_path / "Book")


@pytest.fixture
def supervisor(db):
    return fabricate.person("sana", "supervisor")


@pytest.fixture
def collection(db):
    from books.models import Collection

    return Collection.objects.create(name="Lithographs")


@pytest.fixture
def omar(collection):
    return collection.members.create(username="omar")


@pytest.fixture
def zara(collection):
    return collection.members.create(username="zara")


@pytest.fixture
def api():
    def as_person(user):
        client = APIClient()
        client.default_format = "json"
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        return client

    return as_person


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path / "home") as made:
        yield made
    assert not made.log.exists() or "Traceback" not in made.log.read_text()


@pytest.fixture
def team_installation(tmp_path):
    with (
        needing_program(servers.postgresql) as database,
        needing_program(servers.redis) as broker,
        Installation(tmp_path / "home", DATABASE_URL=database.url, REDIS_URL=broker.url) as made,
    ):
        yield made
    assert "Traceback" not in made.log.read_text()


def pytest_configure():
    # Workers lower their own priority, and would starve beside the other tests.
    os.nice(19)
    # PyTorch's idle threads would spin on cores that the other test processes need.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def pytest_collection_modifyitems(items):
    """Tests on real servers take longest, so they start first and no process waits at the end."""
    slow = ("test_faults", "test_studio", "test_schema", "browser")
    items.sort(key=lambda item: next((i for i, n in enumerate(slow) if n in item.nodeid), 9))
