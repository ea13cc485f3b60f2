"""The chart, as real Helm installs it on a real API server."""

from ipaddress import ip_address, ip_network

import pytest

from crewroom.kernel.settings import Settings
from tests.support.kubernetes import decoded

pytestmark = [pytest.mark.full, pytest.mark.timeout(600)]


async def may(kubernetes, verb, resource, namespace):
    resource, _, part = resource.partition("/")
    asked = {"verb": verb, "resource": resource, "subresource": part, "namespace": namespace}
    review = {"spec": {"user": "system:serviceaccount:chart:chart", "resourceAttributes": asked}}
    answer = await kubernetes.call("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
    return answer["status"]["allowed"]


async def variables(kubernetes):
    (settings,) = await kubernetes.list("chart", "configmaps")
    return settings["data"] | decoded(await kubernetes.call("GET", "/api/v1/namespaces/chart/secrets/chart"))


async def test_the_chart_installs_upgrades_and_keeps_what_cannot_be_lost(kubernetes, monkeypatch):
    assert "crewroom admin link" in await kubernetes.install("chart")
    key = (await variables(kubernetes))["CREWROOM_SECRET_KEY"]

    # Its nodes meet the level that the computers' namespace enforces, and a pod that runs as root does not.
    (deployment,) = await kubernetes.list("chart", "deployments", "apis/apps/v1")
    spec = deployment["spec"]["template"]["spec"] | {"serviceAccountName": None, "serviceAccount": None}
    trial = "/api/v1/namespaces/chart-computers/pods?dryRun=All"
    await kubernetes.call("POST", trial, {"metadata": {"name": "trial"}, "spec": spec})
    as_root = {"metadata": {"name": "trial"}, "spec": spec | {"securityContext": {"runAsUser": 0}}}
    assert "violates PodSecurity" in (await kubernetes.http.post(trial, json=as_root)).text

    assert await may(kubernetes, "create", "pods", "chart-computers")
    for verb, resource, namespace in [
        ("create", "pods", "chart"),
        ("get", "secrets", "chart-computers"),
        ("list", "secrets", "chart-computers"),
        ("create", "pods/exec", "chart-computers"),
    ]:
        assert not await may(kubernetes, verb, resource, namespace)

    (policy,) = await kubernetes.list("chart-computers", "networkpolicies", "apis/networking.k8s.io/v1")
    assert "ingress" not in policy["spec"] and policy["spec"]["policyTypes"] == ["Ingress", "Egress"]
    _, server, internet = policy["spec"]["egress"]
    assert server["to"][0]["podSelector"] == deployment["spec"]["selector"]
    blocked = [*map(ip_network, internet["to"][0]["ipBlock"]["except"])]
    for address in ("10.1.2.3", "172.20.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"):
        assert any(ip_address(address) in network for network in blocked)

    await kubernetes.install(
        "chart",
        replicas=3,
        imagePullSecret="pull",
        trustedProxies=["10.1.0.0/24", "10.2.0.1"],
        files={"s3": {"bucket": "crew", "region": "eu-west-1"}},
        secretEnv={"CREWROOM_S3_ACCESS_KEY_ID": "dummy", "CREWROOM_S3_SECRET_ACCESS_KEY": "dummy"},
        env={"CREWROOM_UPLOAD_LIMIT_MB": 50},
        computers={
            "perWorkspace": 0,
            "idleSeconds": 2_000_000,
            "cpus": 0.5,
            "extraEgress": [{"to": [{"ipBlock": {"cidr": "10.9.9.9/32"}}]}],
        },
    )
    for name, value in (await variables(kubernetes)).items():
        assert name.removeprefix("CREWROOM_").lower() in Settings.model_fields
        monkeypatch.setenv(name, value)
    settings = Settings(home="unused")
    assert (settings.secret_key, settings.s3_bucket, settings.upload_limit_mb) == (key, "crew", 50)
    assert (settings.pod_limit, settings.pod_idle_seconds, settings.pod_cpus) == (0, 2_000_000, 0.5)

    assert (await kubernetes.helm("uninstall", "chart", "-n", "chart"))[0] == 0
    assert await kubernetes.list("chart", "deployments", "apis/apps/v1") == []
    assert len(await kubernetes.list("chart", "persistentvolumeclaims")) == 1
    assert (await kubernetes.call("GET", "/api/v1/namespaces/chart-computers"))["status"]["phase"] == "Active"
    await kubernetes.install("chart")
    assert (await variables(kubernetes))["CREWROOM_SECRET_KEY"] == key


async def test_the_chart_refuses_values_that_cannot_work(kubernetes):
    assert (await kubernetes.helm("lint", "--strict"))[0] == 0
    await kubernetes.install(
        "small",
        replicas=1,
        databaseUrl="",
        existingSecret="mine",
        files={"volume": {"accessMode": "ReadWriteOnce"}},
        ingress={"enabled": False},
        computers={"enabled": False},
    )
    for values, words in [
        ({"image": ""}, "image"),
        ({"replica": 3}, "replica"),
        ({"secretEnv": {"CREWROOM_METRICS_TOKEN": 1234567890123456}}, "CREWROOM_METRICS_TOKEN"),
        ({"databaseUrl": ""}, "Set databaseUrl"),
        ({"existingSecret": "mine"}, "leave databaseUrl"),
        ({"files": {"volume": {"accessMode": "ReadWriteOnce"}}}, "cannot share"),
        ({"computers": {"namespace": "bad"}}, "must not be the release's own"),
    ]:
        code, output = await kubernetes.helm("template", "bad", "-n", "bad", **values)
        assert code != 0 and words in output, output
