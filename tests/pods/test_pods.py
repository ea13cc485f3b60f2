"""What needs no cluster. The API's address is a closed port on loopback."""

from tests.support.kubernetes import unreachable_cluster


async def test_an_agent_gets_one_pod_of_its_own_which_says_why_it_cannot_start(crew):
    maya, ben, leo = [await crew.person(handle) for handle in ("maya", "ben", "leo")]
    refusal = await ben.refused("agent_create", handle="scout", engine="claude", computer="pod")
    assert refusal.reason == "pods_off"
    await crew.restart_server(pod_limit=1, built_in_computer="off", **unreachable_cluster(crew.folder))

    pod = (await ben.call("agent_create", handle="scout", engine="claude"))["computer"]
    assert (await maya.call("agent_update", agent="scout", computer="pod", persona="Be brief."))[
        "computer"
    ] == pod
    assert (await leo.call("agent_status", agent="scout"))["obstacle"] is None
    for computer, reason in [("pod", "pod_limit"), (pod, "pod_taken")]:
        refusal = await ben.refused("agent_create", handle="other", engine="claude", computer=computer)
        assert refusal.reason == reason

    key = {"computer": "pod-scout", "name": "ANTHROPIC_API_KEY", "value": "zanzibar"}
    saved = await ben.call("pod_variable", **key)
    assert saved["pod"]["variables"] == ["ANTHROPIC_API_KEY"] and "zanzibar" not in str(saved)
    assert (await maya.refused("pod_variable", **key)).reason == "not_your_computer"
    assert (await ben.refused("pod_variable", **key | {"name": "PATH"})).reason == "reserved_variable"
    for verb in ("pod_start", "pod_stop", "pod_delete"):
        assert (await leo.refused(verb, computer=pod)).reason == "not_your_computer"
    assert (await ben.refused("pod_delete", computer=pod)).reason == "pod_in_use"

    message = await leo.post(await leo.direct("scout"), "Hello?")
    assert "Kubernetes is not answering" in (await leo.until_receipt(message, "pod_api_away"))["reason"]
    for person, is_told in [(ben, True), (maya, True), (leo, False)]:
        (listed,) = (await person.call("computer_list"))["computers"]
        assert (listed["pod"]["problem"], bool(listed["pod"]["detail"])) == ("pod_api_away", is_told)
        assert [item["kind"] for item in (await person.call("inbox_list"))["items"]] == [
            "pod_stuck"
        ] * is_told

    await ben.call("agent_remove", agent="scout")
    assert (await ben.call("agent_create", handle="scout", engine="claude"))["computer"] == pod
