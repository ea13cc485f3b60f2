"""`web_fetch`: a page as text, or any file saved into the working folder."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx2
from pydantic import Field

from crewroom import __version__
from crewroom.computer.tools import paths, short_runs
from crewroom.computer.tools.browser import reach
from crewroom.computer.tools.browser.paging import UNTRUSTED, page_of
from crewroom.computer.tools.kit import Arguments, Result, ToolError, Use, Workbench, tool

PAGE_BYTES = 5_000_000
FILE_BYTES = 50_000_000
SECONDS = 60
MOST_REDIRECTS = 10
_READABLE = Path(__file__).with_name("readable.py")
_TEXT_ENDINGS = ("json", "xml", "javascript", "yaml", "toml", "x-sh")


class Fetch(Arguments):
    url: str = Field(max_length=8_000)
    offset: int = Field(default=0, ge=0)
    save_as: str | None = None
    """A path, to download a file such as a PDF."""


@dataclass(frozen=True)
class Answer:
    url: httpx2.URL
    response: httpx2.Response
    content: bytes


@asynccontextmanager
async def _last_page(_: Workbench) -> AsyncIterator[dict[httpx2.URL, tuple[str, str]]]:
    """Its heading and text, so that offsets stay true if the page changes."""
    yield {}


@tool("web_fetch")
async def fetch(use: Use, args: Fetch) -> Result:
    """Read a web page as text with links, or download a file. It runs no scripts."""
    url = reach.web_address(args.url)
    use.begin(str(url))
    if args.save_as:
        place = await asyncio.to_thread(paths.locate, use.setup, args.save_as, to_change=True)
        return await _save(use, url, place)
    last, ok = await use.bench.part(_last_page), True
    if not (args.offset and url in last):
        answer = await _follow(use, url, as_text=True)
        ok = answer.response.is_success
        heading = str(answer.url)[:500] + (
            "" if ok else f" answered with status {answer.response.status_code}"
        )
        last.clear()
        last[url] = heading, await _text_of(answer) or "(No text. If it needs scripts, use the browser.)"
    heading, text = last[url]
    return Result(f"{heading}\n{UNTRUSTED}\n{page_of(text, args.offset, 'web_fetch')}", ok)


async def _save(use: Use, url: httpx2.URL, place: paths.Place) -> Result:
    answer = await _follow(use, url, as_text=False)
    if not answer.response.is_success:
        raise ToolError(f"Nothing was saved: the site answered with status {answer.response.status_code}.")
    await paths.permit_change(use, [place], f"Save {url} as {place.shown}")
    await asyncio.to_thread(place.write, answer.content)
    return Result(f"Saved {place.shown}: {len(answer.content):,} bytes, {_media_type(answer.response)}.")


async def _follow(use: Use, url: httpx2.URL, *, as_text: bool) -> Answer:
    allowed: set[str] = set()
    for _ in range(MOST_REDIRECTS + 1):
        target = await reach.target_of(url)
        if (kind := target.name if target.is_private else "public") not in allowed:
            await reach.permit(use, target, f"GET {url}")
            allowed.add(kind)
        answer = await _get(url, target, as_text)
        if not answer.response.has_redirect_location:
            return answer
        try:
            url = reach.web_address(str(url.join(answer.response.headers["location"])))
        except (ToolError, httpx2.InvalidURL, ValueError):
            raise ToolError("The page redirects to something that is not a web address.") from None
    raise ToolError(
        f"The page redirects more than {MOST_REDIRECTS} times. If it needs cookies, use the browser."
    )


async def _get(url: httpx2.URL, target: reach.Target, as_text: bool) -> Answer:
    try:
        async with (
            asyncio.timeout(SECONDS),
            await asyncio.to_thread(httpx2.AsyncHTTPTransport) as transport,
            aclosing(await _first_response(transport, url, target)) as response,
        ):
            return Answer(url, response, await _body(response, as_text))
    except TimeoutError:
        raise ToolError(f"{target.name} took more than {SECONDS} s. Try again later.") from None
    except httpx2.HTTPError as error:
        raise ToolError(f"{target.name} could not be read: {str(error)[:200] or 'no answer'}") from None


async def _first_response(
    transport: httpx2.AsyncBaseTransport, url: httpx2.URL, target: reach.Target
) -> httpx2.Response:
    headers = {
        "host": url.netloc.decode(),
        "accept": "text/html, text/markdown, */*;q=0.8",
        "accept-encoding": "gzip",
        "user-agent": f"Mozilla/5.0 (compatible; Crewroom/{__version__})",
    }
    extensions = {"sni_hostname": target.host, "timeout": {"connect": reach.CONNECT_SECONDS}}
    *others, last = (
        httpx2.Request("GET", url.copy_with(host=address), headers=headers, extensions=extensions)
        for address in target.addresses
    )
    for request in others:
        try:
            return await transport.handle_async_request(request)
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            continue
    return await transport.handle_async_request(last)


async def _body(response: httpx2.Response, as_text: bool) -> bytes:
    if response.has_redirect_location:
        return b""
    kind = _media_type(response)
    if as_text and not (kind.startswith("text/") or kind.endswith(_TEXT_ENDINGS)):
        raise ToolError(f"That is a file ({kind}), not a page. Call again with save_as to download it.")
    if "," in response.headers.get("content-encoding", ""):
        raise ToolError("The answer is compressed several times over, so it was not read.")
    limit, body = PAGE_BYTES if as_text else FILE_BYTES, bytearray()
    # The library unpacks at most a mebibyte at a time.
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > limit:
            way = "Call again with save_as, and search the file." if as_text else "Use the shell."
            raise ToolError(f"That is larger than {limit:,} bytes. {way}")
    return bytes(body)


def _media_type(response: httpx2.Response) -> str:
    return str(response.headers.get("content-type", "text/html")).partition(";")[0].strip().lower()[:100]


async def _text_of(answer: Answer) -> str:
    kind = "html" if "html" in _media_type(answer.response) else "plain"
    charset = (answer.response.charset_encoding or "")[:40]
    command = [sys.executable, "-I", "-S", str(_READABLE), str(answer.url), charset, kind]
    ran = await short_runs.run(command, SECONDS, given=answer.content or b" ")
    if not (ran and ran.succeeded):
        raise ToolError("The page could not be turned into text. Use the browser, or save_as.")
    return ran.output.decode()


TOOLS = [fetch]
