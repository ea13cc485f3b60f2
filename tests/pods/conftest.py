import pytest

from tests.support.kubernetes import running_kubernetes


@pytest.fixture(scope="session")
async def kubernetes(tmp_path_factory):
    async with running_kubernetes(tmp_path_factory.mktemp("kubernetes")) as cluster:
        yield cluster
