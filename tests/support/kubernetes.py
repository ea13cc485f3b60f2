"""A real etcd and kube-apiserver on loopback, with RBAC and Pod Security, and real Helm.

There is no scheduler, controller or kubelet. `kubelet.py` stands in for those.
"""

import asyncio
import base64
import json
import ssl
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx2

from crewroom.cli import programs
from tests.support.certificates import self_signed
from tests.support.crew import eventually
from tests.support.up import free_ports

CHART = Path(__file__).parents[2] / "deploy/helm"
VALUES = {
    "image": "registry.example/crewroom:1",
    "publicUrl": "https://crew.example.com",
    "databaseUrl": "postgresql://crew:dummy@database.example/crew",
}
_ADMIN = "a-dummy-token"


def decoded(secret):
    return {name: base64.b64decode(value).decode() for name, value in secret["data"].items()}


def unreachable_cluster(folder):
    """Settings that turn pods on, with a closed port on loopback as the API server."""
    self_signed(folder)[0].rename(folder / "ca.crt")
    (folder / "token").write_text("dummy")
    names = {"pod_namespace": "computers", "pod_image": "crewroom"}
    return names | {"pod_api_url": "https://127.0.0.1:1", "pod_account": folder}


class Kubernetes:
    def __init__(self, folder):
        self.folder, self._processes = folder, []
        self.certificate, self._key = self_signed(folder)
        self.port, self._etcd_port, self._peer_port = free_ports(3)
        self.url = f"https://127.0.0.1:{self.port}"
        self.http = httpx2.AsyncClient(
            base_url=self.url,
            headers={"authorization": f"Bearer {_ADMIN}"},
            verify=ssl.create_default_context(cafile=self.certificate),
            trust_env=False,
            timeout=60,
        )

    async def _spawn(self, program, name, *flags):
        path = await asyncio.to_thread(programs.fetched, program) / name
        with (self.folder / f"{name}.log").open("w") as log:
            process = await asyncio.create_subprocess_exec(path, *flags, env={}, stdout=log, stderr=log)
        self._processes.append(process)

    async def _start(self):
        etcd, peer = f"http://127.0.0.1:{self._etcd_port}", f"http://127.0.0.1:{self._peer_port}"
        await self._spawn(
            *(programs.ETCD, "etcd", f"--data-dir={self.folder}/etcd", f"--initial-cluster=default={peer}"),
            *(f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}"),
            *(f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}"),
        )
        (self.folder / "tokens").write_text(f"{_ADMIN},admin,admin,system:masters\n")
        await self._spawn(
            *(programs.KUBERNETES, "kube-apiserver", f"--etcd-servers={etcd}", f"--secure-port={self.port}"),
            *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
            *(f"--tls-cert-file={self.certificate}", f"--tls-private-key-file={self._key}"),
            *("--authorization-mode=RBAC", f"--token-auth-file={self.folder}/tokens"),
            f"--service-account-issuer={self.url}",
            f"--service-account-key-file={self.certificate}",
            f"--service-account-signing-key-file={self._key}",
            "--service-cluster-ip-range=10.0.0.0/24",
            # Its finalizers wait for a controller.
            "--disable-admission-plugins=StorageObjectInUseProtection",
        )

        async def ready():
            stopped = [each for each in self._processes if each.returncode is not None]
            assert not stopped, (self.folder / "kube-apiserver.log").read_text()[-2_000:]
            with suppress(httpx2.TransportError):
                return (await self.http.get("/readyz")).is_success
            return False

        await eventually(ready, 180)
        cluster = {"server": self.url, "certificate-authority": str(self.certificate)}
        config = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": _ADMIN}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        (self.folder / "kubeconfig").write_text(json.dumps(config))

    async def call(self, method, path, body=None):
        """As the cluster's admin."""
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        response = await self.http.request(method, path, json=body, headers={"content-type": kind})
        assert response.is_success, response.text
        return response.json()

    async def list(self, namespace, kind, api="api/v1"):
        return (await self.call("GET", f"/{api}/namespaces/{namespace}/{kind}"))["items"]

    async def helm(self, *words, **values):
        """Its exit code and output."""
        (self.folder / "values.json").write_text(json.dumps(VALUES | values))
        process = await asyncio.create_subprocess_exec(
            await asyncio.to_thread(programs.fetched, programs.HELM) / "helm",
            *words,
            *(() if words[0] == "uninstall" else (CHART, "--values", self.folder / "values.json")),
            env={"HOME": str(self.folder), "KUBECONFIG": str(self.folder / "kubeconfig")},
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        output, _ = await process.communicate()
        return process.returncode, output.decode()

    async def install(self, name, **values):
        """A release and its namespace, both called `name`. Returns the chart's notes."""
        code, output = await self.helm(
            "upgrade", name, "--install", "-n", name, "--create-namespace", **values
        )
        assert code == 0, output
        # A controller would add this.
        account = {"metadata": {"name": "default"}}
        await self.http.post(f"/api/v1/namespaces/{name}-computers/serviceaccounts", json=account)
        return output

    async def settings_of(self, name):
        """What the chart gives its nodes for pods, with a token of its service account."""
        account = self.folder / f"account-{name}"
        account.mkdir()
        made = await self.call(
            "POST", f"/api/v1/namespaces/{name}/serviceaccounts/{name}/token", {"spec": {}}
        )
        (account / "token").write_text(made["status"]["token"])
        (account / "ca.crt").write_bytes(self.certificate.read_bytes())
        variables = (await self.call("GET", f"/api/v1/namespaces/{name}/configmaps/{name}"))["data"]
        return {
            variable.removeprefix("CREWROOM_").lower(): value
            for variable, value in variables.items()
            if variable.startswith("CREWROOM_POD_")
        } | {"pod_api_url": self.url, "pod_account": account, "pod_server_url": None}


@asynccontextmanager
async def running_kubernetes(folder):
    cluster = Kubernetes(folder)
    try:
        await cluster._start()
        yield cluster
    finally:
        await cluster.http.aclose()
        for process in reversed(cluster._processes):
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
