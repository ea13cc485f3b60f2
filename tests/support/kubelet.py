"""Stands in for the scheduler and the kubelet. A pod's command runs as a local process, in no container."""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path

from tests.support.kubernetes import decoded


class Kubelet:
    def __init__(self, cluster, namespace, folder):
        self._cluster, self._namespace, self._folder = cluster, namespace, folder
        self._path = f"/api/v1/namespaces/{namespace}"
        self.processes = {}
        """By the pod's uid, in the order of their starts."""
        self.held = False
        """Whether new pods are left pending."""
        self.exit_reason = "Error"

    async def __aenter__(self):
        self._watching = asyncio.create_task(self._watch())
        return self

    async def __aexit__(self, *_):
        self._watching.cancel()
        for process in self.processes.values():
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
        with suppress(asyncio.CancelledError):
            await self._watching

    def volume(self, claim):
        return self._folder / "volumes" / claim

    async def pods(self):
        return await self._cluster.list(self._namespace, "pods")

    async def report(self, pod, **status):
        await self._cluster.call(
            "PATCH", f"{self._path}/pods/{pod['metadata']['name']}/status", {"status": status}
        )

    async def report_container(self, pod, phase, **state):
        container = {"name": "computer", "image": "any", "imageID": "", "ready": False, "restartCount": 0}
        await self.report(pod, phase=phase, containerStatuses=[container | {"state": state}])

    async def _watch(self):
        while True:
            for pod in await self.pods():
                await self._tend(pod)
            await asyncio.sleep(0.2)

    async def _tend(self, pod):
        about = pod["metadata"]
        process = self.processes.get(about["uid"])
        if "deletionTimestamp" in about:
            if process and process.returncode is None:
                process.terminate()
                await process.wait()
            await self._cluster.http.delete(f"{self._path}/pods/{about['name']}?gracePeriodSeconds=0")
        elif process is None and not self.held:
            binding = {"metadata": {"name": about["name"]}, "target": {"name": "stand-in"}}
            await self._cluster.call("POST", f"{self._path}/pods/{about['name']}/binding", binding)
            await self.report_container(pod, "Running", running={})
            self.processes[about["uid"]] = await self._run(pod["spec"])
        elif process and process.returncode is not None and pod["status"]["phase"] == "Running":
            ended = {"exitCode": 128 - process.returncode, "reason": self.exit_reason}
            await self.report_container(pod, "Failed", terminated=ended)

    async def _run(self, spec):
        (container,) = spec["containers"]
        (claimed,) = [each for each in spec["volumes"] if "persistentVolumeClaim" in each]
        (mount,) = [
            each["mountPath"] for each in container["volumeMounts"] if each["name"] == claimed["name"]
        ]
        claim = claimed["persistentVolumeClaim"]["claimName"]
        await self._cluster.call("GET", f"{self._path}/persistentvolumeclaims/{claim}")
        (volume := self.volume(claim)).mkdir(parents=True, exist_ok=True)
        environment = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
        for source in container["envFrom"]:
            secret = await self._cluster.call("GET", f"{self._path}/secrets/{source['secretRef']['name']}")
            environment |= decoded(secret)
        environment |= {each["name"]: each["value"].replace(mount, str(volume)) for each in container["env"]}
        return await asyncio.create_subprocess_exec(
            *(word.replace(mount, str(volume)) for word in container["args"]),
            # As under the default seccomp profile, where bubblewrap cannot start.
            *("--bubblewrap", "/bin/false"),
            env=environment,
            cwd=volume,
            stdin=asyncio.subprocess.DEVNULL,
        )
