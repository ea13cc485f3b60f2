import os
import subprocess
import sys

import pytest

FETCH = "from crewroom.cli import programs; print(programs.fetched(programs.BUBBLEWRAP))"


@pytest.mark.skipif(sys.platform != "linux", reason="The smallest program to fetch is for Linux.")
@pytest.mark.full
def test_two_processes_fetch_at_once_over_an_interrupted_fetch(tmp_path):
    (tmp_path / "bubblewrap/bin").mkdir(parents=True)
    (tmp_path / "bubblewrap/bin/bwrap").write_text("half a file")
    env = os.environ | {"CREWROOM_CACHE_DIR": str(tmp_path)}
    options = {"env": env, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "umask": 0o077}
    fetchers = [subprocess.Popen([sys.executable, "-c", FETCH], **options) for _ in range(2)]
    folders, progress = zip(*(fetcher.communicate() for fetcher in fetchers), strict=True)

    assert folders == (f"{tmp_path}/bubblewrap/bin\n",) * 2, progress
    assert "".join(progress).count("Fetching bubblewrap") == 1
    assert "bubblewrap" in subprocess.check_output(
        [tmp_path / "bubblewrap/bin/bwrap", "--version"], text=True
    )
    assert (tmp_path / "bubblewrap/bin").stat().st_mode & 0o005 == 0o005
