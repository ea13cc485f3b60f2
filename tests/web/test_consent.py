"""Assistants that know only the address of /mcp sign in through a real browser."""

import asyncio
import re

import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from playwright.async_api import expect

from tests.support.model_server import says
from tests.support.oauth import App, Sites, fields_of
from tests.support.sign_in_providers import RealProvider, offer
from tests.web.browsing import PHONE, assert_accessible, button, composer
from tests.web.provider_page import BEN, authorize, kept_on_this_machine

PASSWORD = "a long password"
AS_A_WEB_APP = """async ([server, form]) => {
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const list = (more) => fetch(`${server}/mcp`, { method: "POST", headers: { ...headers, ...more }, body });
  const json = async (...request) => (await fetch(...request)).json();
  const resource = await json((await list()).headers.get("www-authenticate").split('"')[1]);
  const found = await json(`${resource.authorization_servers[0]}/.well-known/oauth-authorization-server`);
  const tokens = await json(found.token_endpoint, { method: "POST", body: new URLSearchParams(form) });
  return (await list({ authorization: `Bearer ${tokens.access_token}` })).text();
}"""


@pytest.fixture(autouse=True)
async def sites(crew):
    return await Sites.serving(crew, "notes.example")


async def connections(person):
    listed = (await person.call("connection_list"))["connections"]
    return [(each["name"], each["may_approve"], each["private_memory"]) for each in listed]


async def test_the_sdk_signs_in_queries_memory_delegates_drops_and_still_collects_the_answer(crew, new_page):
    maya, go_on = await crew.person("maya"), asyncio.Event()
    await maya.call("session_password", password=PASSWORD)
    await maya.call("memory_create", scope="global", type="constraint", text="Money is integer cents.")
    await crew.agent(maya, "scout", [says("There are 12 tables.").pausing_until(go_on)])
    page, opened = await new_page(crew.url), asyncio.Queue()
    auth = BrowserAuth("Planner", open_url=opened.put)

    async def consent():
        await page.goto(await opened.get())
        await page.get_by_label("Handle").fill("maya")
        await page.get_by_label("Password").fill(PASSWORD)
        await button(page, "Sign in").click()
        await expect(page.get_by_role("heading", name="Connect Planner?")).to_be_visible()
        for fact in (
            "Unverified",
            "http://127.0.0.1:",
            "@maya",
            "As you in acme",
            "Any program on this computer",
        ):
            await expect(page.get_by_role("main")).to_contain_text(fact)
        await assert_accessible(page)
        await button(page, "Allow").click()

    async def delegate():
        async with Client(f"{crew.url}/mcp", auth=auth) as client:
            found = await client.call_tool("memory_query", {"query": "money"})
            assert [each["text"] for each in found.structured_content["memories"]] == [
                "Money is integer cents."
            ]
            asked = await client.call_tool("crew_ask", {"text": "count the tables", "agent": "scout"})
            request, under_way = asked.structured_content["request"], asyncio.Event()

            async def hear(*_):
                under_way.set()

            waiting = asyncio.create_task(client.call_tool("crew_wait", {"request": request}, None, hear))
            await under_way.wait()
            assert waiting.cancel()
        return request

    request, _ = await asyncio.gather(delegate(), consent())
    go_on.set()
    await crew.turn_back_clock(maya, "tokens", "expires_at", hours=1)

    async with Client(f"{crew.url}/mcp", auth=auth) as client:
        done = (await client.call_tool("crew_wait", {"request": request})).structured_content

    assert done["finished"] and done["answer"]["replies"][0]["text"] == "There are 12 tables."
    assert await connections(maya) == [("Planner", False, True)]


async def test_the_sdk_with_a_metadata_document_is_named_by_its_host_refreshes_and_revokes(
    crew, page_for, sites
):
    maya = await crew.person("maya")
    page = await page_for(maya, None, locale="zh-CN", color_scheme="dark", **PHONE)
    document = sites.publish(
        "https://notes.example/client.json",
        client_name="<b>笔记</b>",
        redirect_uris=["http://127.0.0.1/cimd/callback"],
    )

    async def consent(url):
        await page.goto(url)
        await expect(page.get_by_role("heading", name="要连接 <b>笔记</b> 吗？")).to_be_visible()
        await expect(page.get_by_role("definition").first).to_have_text("notes.example")
        await assert_accessible(page)
        for switch in await page.get_by_role("switch").all():
            await switch.click()
        await button(page, "允许").click(no_wait_after=True)

    auth = BrowserAuth("Ignored", client_metadata_url=document, open_url=consent)
    signed_in = auth.for_server(f"{crew.url}/mcp")
    async with Client(f"{crew.url}/mcp", auth=auth) as client:
        first = await signed_in.get_tokens()
        assert (await signed_in.refresh()).refresh_token != first.refresh_token
        assert not (await client.call_tool("room_list")).is_error

    assert await connections(maya) == [("<b>笔记</b>", True, False)]
    assert await signed_in.delete_tokens() and await connections(maya) == []


@pytest.mark.full
async def test_a_person_denies_reads_what_is_wrong_and_switches_account(crew, page_for):
    maya, ben = await crew.person("maya"), await crew.person("ben")
    await ben.call("session_password", password=PASSWORD)
    page = await page_for(maya, None)
    app = await App.registered(crew, f"{crew.model.url}/back")
    site = await App.registered(crew, "https://notes.example/back")
    await page.route("https://notes.example/**", lambda route: route.fulfill(body="Notes"))

    for address, words in [
        (app.address(redirect_uri="https://notes.example/back"), "has not listed"),
        (app.address(client_id="unknown"), "not registered here"),
        (app.address(client_id="https://unknown.example/client.json"), "no public address"),
        ("/consent", "address is incomplete"),
    ]:
        await page.goto(address)
        await expect(page.get_by_role("alert")).to_contain_text(words)
        await expect(page.get_by_role("main").get_by_role("link")).to_have_text(["Open Crewroom"])
    await assert_accessible(page)
    await page.goto(site.address(code_challenge_method="plain"))
    await page.get_by_role("link", name="Go back to https://notes.example").click()
    await page.wait_for_url(re.compile(r"/back\?error=invalid_request"))

    await page.goto(site.address())
    await button(page, "Deny").click()
    await page.wait_for_url(re.compile(r"/back\?error=access_denied"))

    await page.goto(f"/rooms/{await maya.room('notes')}")
    await composer(page).fill("Half a thought")
    await page.goto(site.address())
    await button(page, "Switch").click()
    await button(page, "Delete and sign out").click()
    await page.get_by_label("Handle").fill("ben")
    await page.get_by_label("Password").fill(PASSWORD)
    await button(page, "Sign in").click()
    await button(page, "Allow").click()
    await page.wait_for_url(re.compile(r"/back\?code="))
    assert fields_of(page.url)["state"] == "1e3 &état"
    assert (await site.exchange(fields_of(page.url)["code"])).status_code == 200
    assert (await connections(maya), await connections(ben)) == ([], [("Notes", False, True)])


@pytest.mark.full
async def test_a_web_app_on_another_site_connects_someone_who_signs_in_through_a_provider(crew, new_page):
    await crew.person("maya")
    page = await kept_on_this_machine(await new_page(crew.url))
    with RealProvider.running() as keycloak:
        keycloak.register(**BEN)
        await offer(crew, keycloak.variables(crew.url, join="acme"))
        await Sites.serving(crew, "notes.example")
        app = await App.registered(crew, f"{crew.model.url}/back")

        await page.goto(app.address())
        await button(page, "Continue with Keycloak").click()
        await authorize(page, BEN["sub"])
        await button(page, "Join").click()
        await expect(page.get_by_role("main")).to_contain_text("@ben")
        await button(page, "Allow").click()
        await page.wait_for_url(re.compile(r"/back\?code="))

    form = {"grant_type": "authorization_code", "client_id": app.id, "code_verifier": app.verifier}
    form["code"] = fields_of(page.url)["code"]
    assert "crew_ask" in await page.evaluate(AS_A_WEB_APP, [crew.url, form])
