"""The three calls to Kubernetes that pods need, as the server's service account."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, Literal

import httpx2

from crewroom.agents.pod_shapes import PodProblem
from crewroom.kernel.settings import Settings

Json = dict[str, Any]
Kind = Literal["pods", "secrets", "persistentvolumeclaims"]

# Shorter than a duty's lease, so that a node which has lost it leaves no call on its way.
_PATIENCE_SECONDS = 10


class ClusterTrouble(Exception):
    def __init__(self, problem: PodProblem, detail: str | None = None) -> None:
        super().__init__(detail)
        self.problem, self.detail = problem, detail


class Cluster:
    def __init__(self, http: httpx2.AsyncClient) -> None:
        self._http = http

    async def pod(self, name: str) -> Json | None:
        return await self._call("GET", f"pods/{name}", None, fine=404)

    async def create(self, kind: Kind, manifest: Json) -> None:
        """One that exists is left as it is."""
        await self._call("POST", kind, manifest, fine=409)

    async def delete(self, kind: Kind, name: str) -> None:
        await self._call("DELETE", f"{kind}/{name}", None, fine=404)

    async def _call(self, method: str, path: str, body: Json | None, *, fine: int) -> Json | None:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                response = await self._http.request(method, path, json=body)
            if response.status_code == fine:
                return None
            answer: Json = response.json()
        except (httpx2.HTTPError, TimeoutError, ValueError) as error:
            raise ClusterTrouble("pod_api_away", str(error) or "It gave no answer in time.") from error
        if response.is_success:
            return answer
        said = str(answer.get("message", response.status_code))
        if response.is_server_error or response.status_code == 429:
            raise ClusterTrouble("pod_api_away", said)
        raise ClusterTrouble("pod_quota" if "exceeded quota" in said else "pod_refused", said)


def _client(settings: Settings) -> httpx2.AsyncClient:
    # Read each time, because the kubelet renews the token.
    token = (settings.pod_account / "token").read_text().strip()
    return httpx2.AsyncClient(
        base_url=f"{str(settings.pod_api_url).rstrip('/')}/api/v1/namespaces/{settings.pod_namespace}/",
        headers={"authorization": f"Bearer {token}"},
        verify=ssl.create_default_context(cafile=settings.pod_account / "ca.crt"),
        timeout=None,
        trust_env=False,
    )


@asynccontextmanager
async def connected(settings: Settings) -> AsyncIterator[Cluster]:
    if not settings.has_pods:
        raise ClusterTrouble("pod_off")
    try:
        http = await asyncio.to_thread(_client, settings)
    except OSError as error:
        detail = f"The service account in {settings.pod_account} cannot be read ({error.strerror})."
        raise ClusterTrouble("pod_refused", detail) from error
    async with http:
        yield Cluster(http)
