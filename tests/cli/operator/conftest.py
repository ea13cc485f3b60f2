import secrets
from urllib.parse import urlsplit

import pytest


@pytest.fixture
async def elsewhere(cluster_url, superuser):
    """An empty database with an owner of its own, who is no superuser."""
    name = f"elsewhere_{secrets.token_hex(4)}"
    await superuser.execute(f"CREATE ROLE {name} LOGIN CREATEROLE PASSWORD 'dummy'")
    await superuser.execute(f"CREATE DATABASE {name} OWNER {name} STRATEGY file_copy")
    yield f"postgresql://{name}:dummy@{urlsplit(cluster_url).netloc.rpartition('@')[2]}/{name}"
    await superuser.execute(f"DROP DATABASE {name} WITH (FORCE)")
