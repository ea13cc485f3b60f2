import gc
import itertools
import os
from urllib.parse import urlsplit

import asyncpg
import pytest
from hypothesis import settings

from crewroom.cli.postgres import private_cluster
from crewroom.kernel.migrate import migrate
from crewroom.kernel.secrets import Keys
from tests.support.crew import SECRET_KEY, Crew, eventually
from tests.support.seaweed import Seaweed
from tests.support.valkey import Valkey

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# No test may reach a real chat platform or push service.
os.environ["CREWROOM_TELEGRAM_API_URL"] = "http://127.0.0.1:1"
os.environ["CREWROOM_QQ_API_URL"] = os.environ["CREWROOM_QQ_TOKEN_URL"] = "http://127.0.0.1:1"
for _service in ("APNS", "FCM", "FCM_TOKEN"):
    os.environ[f"CREWROOM_{_service}_URL"] = "http://127.0.0.1:1"

OWNER = "crew"
# This cluster is thrown away. Tests of crashes start one of their own, with the usual settings.
THROWAWAY = {"fsync": "off", "full_page_writes": "off", "scram_iterations": "1"}

_numbers = itertools.count()


def pytest_addoption(parser):
    about = "run `crew` on Valkey and S3, with its sockets on a second node"
    parser.addoption("--clustered", action="store_true", help=about)


def pytest_collection_finish():
    """What has been imported stays for good, so the collector need not keep walking it."""
    gc.freeze()
    gc.set_threshold(20_000)


def owners_url(cluster_url, database):
    return f"postgresql://{OWNER}:dummy@{urlsplit(cluster_url).netloc.rpartition('@')[2]}/{database}"


@pytest.fixture(scope="session")
def cluster_url(tmp_path_factory):
    with private_cluster(tmp_path_factory.mktemp("postgres")) as url:
        yield url


@pytest.fixture(scope="session")
async def superuser(cluster_url):
    """A connection to the cluster, which by now has the template `migrated`."""
    admin = await asyncpg.connect(cluster_url)
    for name, value in THROWAWAY.items():
        await admin.execute(f"ALTER SYSTEM SET {name} = {value}")
    await admin.execute("SELECT pg_reload_conf()")
    await admin.execute(f"CREATE ROLE {OWNER} LOGIN CREATEROLE PASSWORD 'dummy'")
    await admin.execute(f"CREATE DATABASE migrated OWNER {OWNER}")
    await migrate(owners_url(cluster_url, "migrated"), Keys(SECRET_KEY).print)
    yield admin
    await admin.close()


@pytest.fixture
async def database_url(request, cluster_url, superuser):
    """A fresh database whose owner is no superuser, so that row-level security binds it.

    It is empty, unless it is for `crew`.
    """
    name = f"crew_{next(_numbers)}"
    template = "migrated" if "crew" in request.fixturenames else "template1"
    await superuser.execute(f"CREATE DATABASE {name} OWNER {OWNER} TEMPLATE {template} STRATEGY file_copy")
    yield owners_url(cluster_url, name)
    await superuser.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
async def crew(database_url, tmp_path, _clustered):
    async with Crew.running(database_url, tmp_path) as running:
        if _clustered:
            far = await running.extras.enter_async_context(Crew.running(database_url, tmp_path / "far"))
            running.events_url = far.url
            await eventually(lambda: running.node.doorbell.company == (1, "Valkey"))
        yield running


@pytest.fixture
def _clustered(request, monkeypatch):
    if wanted := request.config.getoption("clustered"):
        monkeypatch.setenv("CREWROOM_VALKEY_URL", request.getfixturevalue("valkey").url)
        for name, value in request.getfixturevalue("s3").env().items():
            monkeypatch.setenv(name, value)
    return wanted


@pytest.fixture(scope="session")
def valkey():
    with Valkey() as server:
        yield server.start()


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with Seaweed(tmp_path_factory.mktemp("s3")) as server:
        yield server.start()
