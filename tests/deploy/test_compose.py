"""Docker Compose and Caddy read their files. No container is run."""

import json
import subprocess
from pathlib import Path

import pytest

from crewroom.cli import programs
from crewroom.kernel.settings import Settings

pytestmark = pytest.mark.full

FOLDER = Path(__file__).parents[2] / "deploy/compose"
CHOSEN = {
    "CREWROOM_DOMAIN": "crew.example.com",
    "CREWROOM_SECRET_KEY": "k" * 32,
    "POSTGRES_PASSWORD": "dummy",
}


def run(program, name, *words, **variables):
    command = [programs.fetched(program) / name, *words]
    return subprocess.run(command, cwd=FOLDER, env=variables, capture_output=True, text=True, check=False)


def test_compose_gives_the_server_its_settings_and_keeps_the_computer_from_it(tmp_path, monkeypatch):
    words = programs.COMPOSE, "docker-compose", "--env-file=/dev/null", "--profile=computer", "config"
    assert "Set it in .env" in run(*words, HOME=str(tmp_path)).stderr
    done = run(*words, "--format=json", HOME=str(tmp_path), **CHOSEN)
    assert done.returncode == 0, done.stderr
    services = json.loads(done.stdout)["services"]
    server = services["server"]
    for name, value in server["environment"].items():
        monkeypatch.setenv(name, value)
    assert Settings(home=tmp_path).url == "https://crew.example.com"
    assert Path(server["build"]["context"], server["build"]["dockerfile"]).is_file()
    assert [name for name, service in services.items() if "ports" in service] == ["caddy"]
    assert services["computer"]["networks"].keys().isdisjoint(server["networks"])


def test_caddy_accepts_its_file(tmp_path):
    done = run(programs.CADDY, "caddy", "validate", HOME=str(tmp_path), **CHOSEN)
    assert done.returncode == 0 and "Valid configuration" in done.stdout + done.stderr, done.stderr
