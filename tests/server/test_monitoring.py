"""Metrics, logs and draining, as an operator meets them."""

import asyncio
import json
import os
import signal
from types import SimpleNamespace
from urllib.parse import urlsplit

import asyncpg
import httpx2
import pytest
from websockets.exceptions import ConnectionClosed

from crewroom.kernel.secrets import Keys
from tests.support.assistants import connect
from tests.support.crew import SECRET_KEY, Client, eventually
from tests.support.metrics import scrape
from tests.support.model_server import ScriptedModel, says
from tests.support.nodes import Server
from tests.support.telegram import TOKEN, Telegram
from tests.support.up import PLAIN_HTTP

METRICS_TOKEN = "a-dummy-token-for-prometheus"
WAITS_ON_A_LOCK = (
    "SELECT count(*) FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))"
)


async def test_a_turn_outlives_its_draining_node_and_the_metrics_tell_of_it_with_no_names(crew):
    await crew.restart_server(drain_seconds=60)
    maya, finish = await crew.person("maya"), asyncio.Event()
    await crew.agent(maya, "scout", [says("Done here.").pausing_until(finish), says("Again.")])
    dm = await maya.direct("scout")
    message = await maya.post(dm, "go")
    await crew.model.until_asked()
    busy = await scrape(crew)
    assert (busy("queue_length", queue="turns"), busy("model_calls_under_way"), busy("computers")) == (
        1,
        1,
        1,
    )

    async with maya.socket() as socket:
        stopping = asyncio.create_task(crew.stop_server())
        with pytest.raises(ConnectionClosed) as closed:
            await socket.next("never")
    assert closed.value.rcvd.code == 1012
    finish.set()
    await stopping
    await crew.start_server(metrics_token=METRICS_TOKEN)
    await maya.until_receipt(message, "answered")
    assert await maya.lines(dm) == [("maya", "go"), ("scout", "Done here.")]
    assert len(crew.model.requests_to("scout")) == 1

    await maya.ask(dm, "more")
    await maya.refused("chat_read", room="room_absent")
    await (await connect(maya)).call("room_list")
    await crew.http.post("/api/v1/made/up")
    await crew.http.get("/acme/a-page")
    assert (await crew.http.get("/metrics", headers=maya.headers)).status_code == 401
    async with maya.socket():
        seen = await scrape(crew, headers={"authorization": f"Bearer {METRICS_TOKEN}"})
    assert seen("call_seconds_count", door="api", verb="chat_post", status="200") == 1
    assert seen("call_seconds_count", verb="chat_read", status="404") == 1
    assert seen("call_seconds_count", door="mcp", verb="room_list") == 1
    assert seen("model_call_seconds_count", api="openai-chat", outcome="replied") == 1
    assert seen("model_tokens_total", direction="output") == 20
    assert seen("ended_turns_total", engine="managed") == 2
    assert (seen("sockets"), seen("database_up"), seen("pool_size")) == (1, 1, 10)
    assert not [word for word in ("maya", "scout", "acme", dm, "made", "a-page") if word in seen.text]


async def test_metrics_are_closed_to_other_networks_and_every_answer_names_its_request(crew):
    proxied = await crew.http.get("/metrics", headers={"x-forwarded-for": "203.0.113.9"})
    assert (proxied.status_code, proxied.json()["reason"]) == (403, "operator_network")

    async def id_for(given):
        return (await crew.http.get("/livez", headers={"x-request-id": given})).headers["x-request-id"]

    assert await id_for("from-the-proxy-1") == "from-the-proxy-1"
    made = [await id_for(bad) for bad in ("", "short", 'a "quoted" name', "x" * 129)]
    assert len(set(made)) == 4 and {len(each) for each in made} == {16}


async def test_the_most_verbose_log_holds_no_secret_and_sigterm_drains(database_url, tmp_path):
    text, key, smtp_password = "the merger is on Friday", "sk-dummy-provider-key", "dummy-smtp-password"
    async with Telegram.running() as telegram, ScriptedModel() as model:
        settings = {
            "CREWROOM_LOG_LEVEL": "debug",
            "CREWROOM_DRAIN_NOTICE_SECONDS": "1",
            "CREWROOM_TELEGRAM_API_URL": telegram.url,
            "CREWROOM_SMTP_URL": f"smtp://crew:{smtp_password}@127.0.0.1:1",
            "CREWROOM_METRICS_TOKEN": METRICS_TOKEN,
        }
        with Server(tmp_path, database_url, env=settings) as node:
            await asyncio.to_thread(node.start)
            async with httpx2.AsyncClient(base_url=node.url, timeout=90, **PLAIN_HTTP) as http:
                door = SimpleNamespace(http=http, url=node.url, events_url=None)
                operator = Client(door, None, Keys(SECRET_KEY).operator_credential)
                who = {"workspace": "acme", "member": "maya"}
                maya = Client(door, "maya", (await operator.call("operator_token", **who))["token"])
                code = (await operator.call("operator_link", **who))["url"].partition("#")[2]
                await http.post("/api/v1/session/redeem", json={"code": code}, headers={"origin": node.url})
                (cookie,) = http.cookies.values()
                provider = {"api": "openai-chat", "base_url": f"{model.url}/v1", "api_key": key}
                await maya.call("provider_create", name="local", **provider)
                await maya.refused("provider_create", name=[key], **provider)
                feed = urlsplit((await maya.call("calendar_subscribe"))["url"]).path
                assert (await http.get(feed)).status_code == 200
                assert (await http.get(feed.replace(".ics", "x.ics"))).status_code == 404
                await maya.call("agent_create", handle="scout", engine="external")
                bot = await maya.call("bot_create", platform="telegram", credentials={"token": TOKEN})
                await telegram.phone(11).links(maya, bot)
                room = await maya.room("deals")
                await maya.post(room, text)
                await maya.call("chat_search", query=text)
                await maya.refused("chat_read", room="nowhere")

                # PostgreSQL's error quotes the row that it refused.
                owner = await asyncpg.connect(database_url)
                await owner.execute("ALTER TABLE messages ADD CONSTRAINT broken CHECK (false) NOT VALID")
                failed = await maya.send(
                    "chat_post", {"x-request-id": "the-broken-call"}, room=room, text=text
                )
                assert failed.status_code == 500
                await owner.execute("ALTER TABLE messages DROP CONSTRAINT broken")

                async with owner.transaction(), maya.socket() as socket:
                    await owner.execute("LOCK messages")
                    in_flight = asyncio.create_task(maya.post(room, text))
                    await eventually(lambda: owner.fetchval(WAITS_ON_A_LOCK))
                    assert (await http.get("/readyz")).status_code == 200
                    os.kill(node.process.pid, signal.SIGTERM)

                    async def unready():
                        return (await http.get("/readyz")).json().get("reason") == "stopping"

                    await eventually(unready)
                    with pytest.raises(ConnectionClosed, match="1012"):
                        await socket.next("never")
                await owner.close()
                assert (await in_flight)["seq"] == 2
            assert await asyncio.to_thread(node.process.wait, 90) == 0

    log = node.stdout + node.stderr
    secrets = [text, "merger", key, smtp_password, code, cookie, maya.token, operator.token, SECRET_KEY]
    secrets += [feed.rpartition("/")[2][:-4], TOKEN.partition(":")[2], METRICS_TOKEN, "crew:dummy"]
    assert [each for each in secrets if each in log] == []
    lines = [json.loads(line) for line in log.splitlines()]
    assert [line.get("reason") for line in lines if line.get("verb") == "chat_read"] == ["no_such_room"]
    assert {"chat_post", "session_redeem", "/api/v1/feeds/{secret}.ics"} <= {
        each.get("verb") for each in lines
    }
    answer, error = [each for each in lines if each.get("request_id") == "the-broken-call"]
    assert (answer["verb"], answer["status"]) == ("chat_post", 500)
    assert "CheckViolationError, 23514, messages, broken" in error["error"]
    assert lines[-1]["message"] == "Crewroom has stopped."


async def test_a_call_that_outlasts_the_drain_is_told_so_and_is_not_stored(crew):
    await crew.restart_server(drain_seconds=0)
    maya = await crew.person("maya")
    owner = await asyncpg.connect(crew.database_url)
    crew.extras.push_async_callback(owner.close)
    async with owner.transaction():
        await owner.execute("LOCK rooms")
        in_flight = asyncio.create_task(maya.send("room_create", name="late", members=[]))
        await eventually(lambda: owner.fetchval(WAITS_ON_A_LOCK))
        await crew.stop_server()
        answer = await in_flight
    await crew.start_server()
    assert (answer.status_code, answer.json()["reason"]) == (503, "stopping")
    assert "late" not in [room["name"] for room in (await maya.call("room_list"))["rooms"]]
