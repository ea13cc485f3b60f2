"""The browser's own process: `python -m crewroom.computer.tools.browser.driver PROXY_PORT`."""

import asyncio
import os
import sys
import tempfile

from playwright.async_api import Browser, Error, Playwright, async_playwright

from crewroom.computer.tools.browser.orders import LENGTH_BYTES, Order, Report
from crewroom.computer.tools.browser.tabs import Tabs, first_line
from crewroom.system import programs
from crewroom.system.identity import CAN_SANDBOX

_FLAGS = [
    # Only the proxy looks up names and makes connections. UDP would go around it.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=1024",
]
_NO_CHROMIUM = (
    "This computer has no Chromium. A person can install it with the system's package manager, or with "
    f"`{sys.executable} -m playwright install chromium`. Use web_fetch meanwhile."
)


async def _launch(playwright: Playwright, proxy_port: str, scratch: str) -> Browser:
    return await playwright.chromium.launch(
        executable_path=next(filter(None, map(programs.find, programs.CHROMIUMS)), None),
        args=_FLAGS,
        proxy={"server": f"socks5://127.0.0.1:{proxy_port}", "bypass": "<-loopback>"},
        # On Linux, Chromium's own sandbox needs the privileges that bubblewrap takes away.
        chromium_sandbox=not CAN_SANDBOX,
        env={**os.environ, "XDG_CONFIG_HOME": scratch, "XDG_CACHE_HOME": scratch},
    )


def _next_order() -> Order | None:
    size = int.from_bytes(sys.stdin.buffer.read(LENGTH_BYTES))
    return Order.model_validate_json(sys.stdin.buffer.read(size)) if size else None


def _tell(report: Report) -> None:
    sys.stdout.buffer.write(report.framed())
    sys.stdout.buffer.flush()


async def serve(proxy_port: str) -> None:
    async with async_playwright() as playwright:
        try:
            browser = await _launch(playwright, proxy_port, tempfile.mkdtemp())
        except Error as error:
            missing = "Executable doesn't exist" in error.message
            _tell(Report(problem=_NO_CHROMIUM if missing else f"Chromium did not start: {first_line(error)}"))
            return
        tabs = Tabs(await browser.new_context(viewport={"width": 1280, "height": 800}))
        _tell(Report())
        while browser.is_connected() and (order := await asyncio.to_thread(_next_order)):
            _tell(await tabs.carry_out(order))


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1]))
