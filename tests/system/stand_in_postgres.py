"""Stands in for initdb, pg_ctl and the server under Wine, with only what Crewroom sees of them."""

import socket
import subprocess
import sys
import time
from pathlib import Path

data = Path(sys.argv[sys.argv.index("-D") + 1])
if "initdb" in sys.argv[0]:
    (password,) = (flag.removeprefix("--pwfile=") for flag in sys.argv if flag.startswith("--pwfile="))
    assert Path(password).read_text()
    (data / "PG_VERSION").write_text("18\n")
elif "start" in sys.argv:
    options = sys.argv[sys.argv.index("-o") + 1].split()
    subprocess.Popen([sys.executable, sys.argv[0], "postmaster", "-D", data, *options])
elif "stop" in sys.argv:
    (data / "postmaster.pid").unlink()
else:
    with socket.create_server((sys.argv[sys.argv.index("-h") + 1], int(sys.argv[sys.argv.index("-p") + 1]))):
        (data / "postmaster.pid").write_text("ready\n")
        while (data / "postmaster.pid").exists():
            time.sleep(0.05)
    (data / "stopped-in-order").touch()
