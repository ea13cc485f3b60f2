"""Pods on a real API server, as the chart's own service account. No container runs: see `Kubelet`."""

import itertools

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from crewroom.pods import reconciling
from crewroom.wire.link import LINK_PATH
from tests.support.computers import Relay
from tests.support.crew import eventually
from tests.support.kubelet import Kubelet
from tests.support.kubernetes import decoded
from tests.support.model_server import runs, says
from tests.support.repos import Repo

pytestmark = [pytest.mark.full, pytest.mark.timeout(600)]
_numbers = itertools.count()


class Cloud:
    async def set_up(self, crew, kubernetes, script, api_url=None, **computers):
        self.crew, self.kubernetes = crew, kubernetes
        name = f"crew{next(_numbers)}"
        self.namespace = f"{name}-computers"
        await kubernetes.install(name, computers=computers)
        self.settings = await kubernetes.settings_of(name) | ({"pod_api_url": api_url} if api_url else {})
        await crew.restart_server(**self.settings)
        self.kubelet = await crew.extras.enter_async_context(Kubelet(kubernetes, self.namespace, crew.folder))
        self.maya = await crew.person("maya")
        agent = await crew.agent(self.maya, "scout", script, start=False, computer="pod", autonomy="full")
        self.id, self.room = agent["computer"], await self.maya.direct("scout")
        return self

    async def pod(self):
        listed = (await self.maya.call("computer_list"))["computers"]
        return next((each["pod"] for each in listed if each["id"] == self.id), None)

    async def until(self, **fields):
        async def reached():
            return fields.items() <= (pod := await self.pod()).items() and pod

        return await eventually(reached)

    async def objects(self, kind):
        return await self.kubernetes.list(self.namespace, kind)

    async def inbox(self):
        return [item["code"] for item in (await self.maya.call("inbox_list"))["items"]]


async def is_refused(crew, credential):
    headers = {"authorization": f"Bearer {credential}"}
    try:
        async with connect(f"ws{crew.url[4:]}{LINK_PATH}", additional_headers=headers, proxy=None):
            return False
    except InvalidStatus as refusal:
        return refusal.response.status_code == 401


async def test_a_pod_starts_when_asked_stops_when_idle_and_keeps_its_files(crew, kubernetes):
    gate = crew.folder / "gate"
    script = [
        runs(f"echo kept > note.txt; until [ -e {gate} ]; do sleep 0.1; done"),
        says("Written."),
        runs("cat note.txt"),
        says("Read."),
    ]
    cloud = await Cloud().set_up(crew, kubernetes, script, idleSeconds=3)
    maya, kubelet = cloud.maya, cloud.kubelet
    await maya.call("pod_variable", computer=cloud.id, name="ANTHROPIC_API_KEY", value="dummy")
    assert await cloud.objects("pods") == []

    kubelet.held = True
    message = await maya.post(cloud.room, "Write a note.")
    assert (await maya.until_receipt(message, "pod_starting"))["state"] == "queued"
    (pod,) = await eventually(kubelet.pods)
    assert await cloud.inbox() == []
    spec = pod["spec"]
    assert (spec["automountServiceAccountToken"], spec["enableServiceLinks"]) == (False, False)
    assert [volume["name"] for volume in spec["volumes"]] == ["home", "tmp"]
    assert spec["containers"][0]["resources"]["limits"].items() >= {"cpu": "2", "memory": "2Gi"}.items()
    (secret,) = map(decoded, await cloud.objects("secrets"))
    assert secret["ANTHROPIC_API_KEY"] == "dummy"
    assert secret["CREWROOM_POD_CREDENTIAL"] not in str(pod)

    # Neither a stop nor a new node ends it in mid-turn.
    kubelet.held = False
    volume = kubelet.volume(pod["metadata"]["name"])
    await eventually(lambda: list(volume.rglob("note.txt")))
    await maya.call("pod_stop", computer=cloud.id)
    await crew.restart_server(**cloud.settings)
    await cloud.until(state="running", stop_asked=True)
    gate.touch()
    await maya.until_receipt(message, "answered")
    await cloud.until(state="stopped", problem=None)
    assert [process.returncode for process in kubelet.processes.values()] == [0]
    assert await cloud.objects("pods") == await cloud.objects("secrets") == []
    assert await is_refused(crew, secret["CREWROOM_POD_CREDENTIAL"])

    assert (await maya.ask(cloud.room, "Read it."))["state"] == "answered"
    assert "kept" in crew.model.requests[-1].last
    await cloud.until(state="stopped")
    listed = await maya.call("folder_list", agent="scout", room=cloud.room)
    assert [item["name"] for item in listed["items"]] == ["note.txt"]
    assert len(kubelet.processes) == 3

    await maya.call("agent_remove", agent="scout")
    await cloud.until(state="stopped")
    assert len(await cloud.objects("persistentvolumeclaims")) == 1
    await maya.call("pod_delete", computer=cloud.id)

    async def gone():
        return await cloud.pod() is None

    await eventually(gone)
    assert await cloud.objects("persistentvolumeclaims") == []


async def test_a_pod_that_cannot_start_says_why_and_recovers(crew, kubernetes, monkeypatch):
    relay = await crew.extras.enter_async_context(Relay(kubernetes.port))
    api_url = relay.url.replace("http", "https")
    cloud = await Cloud().set_up(crew, kubernetes, [says("Here.")], api_url, quota={"pods": "0"})
    maya, kubelet = cloud.maya, cloud.kubelet
    (quota,) = await cloud.objects("resourcequotas")
    quota_path = f"/api/v1/namespaces/{cloud.namespace}/resourcequotas/{quota['metadata']['name']}"
    counted = {"hard": {"pods": "0"}, "used": {"pods": "0"}}
    await kubernetes.call("PATCH", f"{quota_path}/status", {"status": counted})
    kubelet.held = True
    relay.cut()
    message = await maya.post(cloud.room, "Hello?")

    async def meets(problem, detail):
        await maya.call("pod_start", computer=cloud.id)
        assert (await maya.until_receipt(message, problem))["state"] == "waiting"
        assert detail in ((await cloud.until(problem=problem))["detail"] or "")
        assert await cloud.inbox() == [problem]

    await meets("pod_api_away", "")
    relay.restore()
    await meets("pod_quota", "exceeded quota")
    assert (await maya.refused("computer_inspect", computer=cloud.id)).reason == "pod_quota"
    await kubernetes.call("DELETE", quota_path)
    await maya.until_receipt(message, "pod_starting")
    (pod,) = await eventually(kubelet.pods)

    full = {"type": "PodScheduled", "status": "False", "message": "0/3 nodes are available"}
    await kubelet.report(pod, conditions=[full | {"lastTransitionTime": "2020-01-01T00:00:00Z"}])
    await meets("pod_unschedulable", "0/3 nodes")
    await kubelet.report(pod, conditions=[])
    await kubelet.report_container(
        pod, "Pending", waiting={"reason": "ImagePullBackOff", "message": "No tag"}
    )
    await meets("pod_image", "No tag")
    await kubelet.report_container(pod, "Failed", terminated={"exitCode": 1, "message": "Traceback"})
    await meets("pod_crashed", "Traceback")

    async def next_pod():
        await maya.call("pod_start", computer=cloud.id)
        return [each for each in await kubelet.pods() if each["metadata"]["uid"] != pod["metadata"]["uid"]]

    await eventually(next_pod)
    with monkeypatch.context() as patch:
        patch.setattr(reconciling, "START_PATIENCE_SECONDS", 0)
        assert (await cloud.until(problem="pod_no_link", state="failed"))["retry_at"]
    kubelet.held = False
    await maya.call("pod_start", computer=cloud.id)
    await maya.until_receipt(message, "answered")
    await cloud.until(state="running", problem=None)
    assert await cloud.inbox() == []

    kubelet.exit_reason = "OOMKilled"
    [*kubelet.processes.values()][-1].kill()
    await cloud.until(problem="pod_out_of_memory")
    await maya.call("pod_start", computer=cloud.id)
    await cloud.until(state="running", problem=None)

    await maya.call("computer_revoke", computer=cloud.id)
    await cloud.until(state="stopped")
    assert await cloud.objects("pods") == await cloud.objects("secrets") == []
    assert len(await cloud.objects("persistentvolumeclaims")) == 1


async def test_a_task_and_a_projects_jobs_start_a_stopped_pod(crew, kubernetes):
    cloud = await Cloud().set_up(crew, kubernetes, [says("Done.")])
    maya = cloud.maya
    task = await maya.call("worklist_create", title="Look around", assignee="scout")

    async def delivered():
        return (await maya.call("worklist_get", task=task["id"]))["state"] == "delivered"

    await eventually(delivered)
    repository = Repo.create(crew.folder / "repository").path
    project = await maya.call(
        "project_create", name="site", path=str(repository), branch="main", check="true", computer=cloud.id
    )
    await maya.call("pod_stop", computer=cloud.id)
    await cloud.until(state="stopped")
    await maya.call("cleanup_run", project=project["id"])
    await cloud.until(state="running")
