"""A real S3 server on loopback: SeaweedFS, with one bucket and dummy keys. Its methods block.

with Seaweed(tmp_path / "s3").start() as s3:
    await crew.restart_server(**s3.settings())    # or Server(..., env=s3.env())
"""

import json
import socket
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path
from uuid import uuid4

import httpx2

from crewroom.cli import programs
from tests.support.up import PLAIN_HTTP, until

BUCKET, KEY, SECRET = "crew", "dummy", "dummy-secret"
_PARTS = ("master", "volume", "filer", "s3")
_PORTS = [f"{part}.port{kind}" for part in _PARTS for kind in ("", ".grpc")]


class Seaweed:
    def __init__(self, folder):
        self.folder, self.process = folder, None
        with ExitStack() as held:
            probes = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in _PORTS]
            self._ports = {name: probe.getsockname()[1] for name, probe in zip(_PORTS, probes, strict=True)}
        self.url = f"http://127.0.0.1:{self._ports['s3.port']}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def settings(self):
        """With a new prefix each time, so that tests can share the bucket."""
        return {
            "s3_endpoint": self.url,
            "s3_bucket": BUCKET,
            "s3_prefix": uuid4().hex,
            "s3_access_key_id": KEY,
            "s3_secret_access_key": SECRET,
        }

    def env(self):
        return {f"CREWROOM_{name.upper()}": value for name, value in self.settings().items()}

    def start(self):
        """On the same ports and data each time."""
        self.folder.mkdir(parents=True, exist_ok=True)
        identity = {
            "name": "crew",
            "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
            "actions": ["Admin"],
        }
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        words = [programs.fetched(programs.SEAWEEDFS) / "weed", "-logtostderr", "server", "-dir=."]
        words += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.ip.bind=127.0.0.1", "-master.telemetry=false"]
        words += ["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.iam=false"]
        words += ["-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"]
        words += ["-master.volumeSizeLimitMB=64", "-volume.max=32", "-volume.minFreeSpace=0"]
        words += ["-master.raftHashicorp", "-master.electionTimeout=500ms"]
        words += [f"-{name}={port}" for name, port in self._ports.items()]
        with (self.folder / "log").open("w") as log:
            self.process = subprocess.Popen(words, cwd=self.folder, env={}, stdout=log, stderr=log)
        until(self._stores, "SeaweedFS")
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            # No flag moves the sockets that its parts talk over.
            for part in _PARTS:
                port = self._ports[f"{part}.port.grpc"]
                Path(f"/tmp/seaweedfs-{part}-grpc-{port}.sock").unlink(missing_ok=True)

    def bucket(self, prefix=None):
        from obstore.store import S3Store

        return S3Store(
            BUCKET,
            prefix=prefix,
            endpoint=self.url,
            access_key_id=KEY,
            secret_access_key=SECRET,
            client_options={"allow_http": True},
            retry_config={"max_retries": 0},
        )

    def _stores(self):
        from obstore.exceptions import BaseError

        assert self.process.poll() is None, (self.folder / "log").read_text()
        with suppress(httpx2.TransportError, BaseError, OSError):
            httpx2.post(f"http://127.0.0.1:{self._ports['filer.port']}/buckets/{BUCKET}/", **PLAIN_HTTP)
            return self.bucket().put("ready", b"yes")
        return False
