"""The `browser_*` tools."""

import asyncio
import base64
import itertools
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

from pydantic import Field

from crewroom.computer.site import file_name
from crewroom.computer.tools import paths
from crewroom.computer.tools.browser import reach, session
from crewroom.computer.tools.browser.orders import Action, NamedFile, Order, Report
from crewroom.computer.tools.browser.paging import UNTRUSTED, page_of
from crewroom.computer.tools.browser.session import Session
from crewroom.computer.tools.kit import Arguments, Result, ToolError, Use, tool
from crewroom.system.identity import CAN_SANDBOX
from crewroom.system.paths import from_url, objection
from crewroom.wire.gateway import Image

UPLOAD_BYTES = 20_000_000
PICTURE_BYTES = 3_500_000
_ONLY_LOOKS = ("hover", "scroll", "wait", "tab", "close_tab")


class Open(Arguments):
    url: str = Field(min_length=1, max_length=8_000)
    new_tab: bool = False
    allow: list[str] = Field(default=[], max_length=5)
    """Other private host:port that the page needs."""


class Act(Arguments):
    action: Action
    ref: str = ""
    """From the snapshot, like e12."""
    text: str = Field(default="", max_length=100_000)
    """What to type, select, press (Enter), upload (a path) or wait for; up or down; a tab's number."""


class Read(Arguments):
    offset: int = Field(default=0, ge=0)
    find: str = ""
    """Only lines with this text."""


class Screenshot(Arguments):
    ref: str = ""
    save_as: str | None = None
    """A .png path."""


@tool("browser_open")
async def open_page(use: Use, args: Open) -> Result:
    """Open a URL, or a file of your folder, in Chromium. Returns a snapshot with refs."""
    use.begin(args.url)
    browser = await use.bench.part(session.opened)
    address, target = await _destination(use, browser, args.url.strip())
    wanted = [
        *filter(None, [target]),
        *[await reach.target_of(reach.web_address(each)) for each in args.allow],
    ]
    if CAN_SANDBOX and not use.setup.bubblewrap and not browser.is_running:
        await reach.asking_again(use).permit("dangerous", "browser: with no sandbox", f"Open {args.url}")
    if not target:
        await reach.asking_again(use).permit("normal", "browser: use pages", f"Open {args.url}")
    for each in wanted:
        await reach.permit(use, each, f"Open {args.url} in a browser")
    browser.proxy.allowed |= {each.name for each in wanted if each.is_private}
    return await _shown(use, browser, Order(do="open_tab" if args.new_tab else "open", text=address))


async def _destination(use: Use, browser: Session, typed: str) -> tuple[str, reach.Target | None]:
    if typed.lower().startswith("file:"):
        typed = from_url(unquote(urlsplit(typed).path))
    if (PurePath(typed).is_absolute() or not reach.HAS_SCHEME.match(typed)) and not objection(typed):
        place = await asyncio.to_thread(paths.locate, use.setup, typed)
        if await asyncio.to_thread(place.path.exists):
            return await asyncio.to_thread(browser.folder_site.address_of, place), None
        if typed.startswith((".", "/")) or PurePath(typed.partition("/")[0]).suffix in (
            ".html",
            ".htm",
            ".svg",
        ):
            raise ToolError(f"There is no file {place.shown} in your working folder.")
    url = reach.web_address(typed)
    return str(url), None if url.host == browser.folder_site.host else await reach.target_of(url)


@tool("browser_act")
async def act(use: Use, args: Act) -> Result:
    """Act on the open page, or accept or dismiss its dialog. Returns a new snapshot."""
    use.begin(f"{args.action} {args.ref} {args.text}")
    browser = await use.bench.part(session.opened)
    order = Order(do=args.action, ref=args.ref, text=args.text)
    if args.action == "upload":
        place = await asyncio.to_thread(paths.locate, use.setup, args.text)
        order.file = NamedFile(name=place.name, content=await asyncio.to_thread(place.read, UPLOAD_BYTES))
    if args.action not in _ONLY_LOOKS:
        element = next((line for line in browser.snapshot.split("\n") if f"[ref={args.ref}]" in line), "")
        detail = f"{args.action} {element.strip(' -:')[:500]}\n{args.text}"
        await reach.asking_again(use).permit("normal", "browser: use pages", detail.strip())
        use.changing()
    return await _shown(use, browser, order)


@tool("browser_read")
async def read(use: Use, args: Read) -> Result:
    """Take the page's snapshot again, or read on in it."""
    use.begin(args.find)
    browser = await use.bench.part(session.opened)
    if args.offset and browser.snapshot:
        return Result(f"{UNTRUSTED}\n{_part(browser.snapshot, args)}")
    return await _shown(use, browser, Order(do="look"), args)


@tool("browser_screenshot")
async def screenshot(use: Use, args: Screenshot) -> Result:
    """See the page, or one element."""
    use.begin(args.save_as or args.ref)
    place = None
    if args.save_as:
        place = await asyncio.to_thread(paths.locate, use.setup, args.save_as, to_change=True)
    browser = await use.bench.part(session.opened)
    report = await browser.ask(Order(do="screenshot", ref=args.ref))
    lines = await _news(use, browser, report)
    if not report.picture:
        return Result("\n".join(lines), ok=False)
    if place:
        await paths.permit_change(use, [place], f"Save a screenshot as {place.shown}")
        await asyncio.to_thread(place.write, report.picture)
        lines.append(f"Saved {place.shown}.")
    if len(report.picture) > PICTURE_BYTES:
        return Result("\n".join([*lines, "The picture is too large to show. Pick a smaller element."]))
    image = Image(media_type="image/png", data=base64.b64encode(report.picture).decode())
    return Result("\n".join(lines), images=[image])


async def _shown(use: Use, browser: Session, order: Order, wanted: Read | None = None) -> Result:
    report = await browser.ask(order)
    browser.snapshot = report.snapshot
    lines = [*await _news(use, browser, report), _part(report.snapshot, wanted or Read())]
    return Result("\n".join(lines).strip(), ok=not report.problem)


def _part(snapshot: str, wanted: Read) -> str:
    if sought := wanted.find.casefold():
        found = [line.strip() for line in snapshot.split("\n") if sought in line.casefold()]
        snapshot = "\n".join(found) or "No line has that text."
    return page_of(snapshot, wanted.offset, "browser_read")


async def _news(use: Use, browser: Session, report: Report) -> list[str]:
    saved = [await _keep(use, each) for each in report.downloads]
    return [*filter(None, [report.problem]), *browser.proxy.take_problems(), *saved, UNTRUSTED, *report.news]


async def _keep(use: Use, download: NamedFile) -> str:
    """A site chooses the name, so it never replaces a file."""
    name = PurePath(file_name(download.name))
    names = (f"downloads/{name.stem}{f'-{n}' if n > 1 else ''}{name.suffix}" for n in itertools.count(1))
    try:
        places = (paths.locate(use.setup, each, to_change=True) for each in names)
        place = await asyncio.to_thread(next, (each for each in places if not each.path.exists()))
        await paths.permit_change(use, [place], f"Save a download as {place.shown}")
        await asyncio.to_thread(place.write, download.content)
    except (ToolError, OSError) as error:
        return f"The download {name} was not kept. {error}"
    return f"Downloaded {place.shown} ({len(download.content):,} bytes)."


TOOLS = [open_page, act, read, screenshot]
