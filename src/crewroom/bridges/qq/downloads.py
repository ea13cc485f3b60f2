"""The files that people send, which come only from QQ's own hosts."""

import re

import httpx2

from crewroom.bridges.bridge import MB, Undeliverable
from crewroom.bridges.qq.api import Api

LARGEST = 20 * MB

_FILE_HOSTS = (".qq.com", ".qq.com.cn", ".qpic.cn", ".ugcimg.cn", ".weiyun.com")
_MOST_REDIRECTS = 3


async def fetch(api: Api, address: str) -> bytes:
    try:
        # QQ leaves the scheme out of some.
        url = httpx2.URL(address if re.match("https?://", address) else f"https://{address.lstrip('/')}")
        for _ in range(_MOST_REDIRECTS + 1):
            async with api.http.stream("GET", _at_qq(api, url)) as response:
                if not response.has_redirect_location:
                    return await _content(response.raise_for_status())
                url = url.join(response.headers["location"])
    except (httpx2.HTTPError, httpx2.InvalidURL):
        pass
    raise Undeliverable("QQ did not hand the file over.")


def _at_qq(api: Api, url: httpx2.URL) -> httpx2.URL:
    own = httpx2.URL(str(api.settings.qq_api_url))
    if (url.scheme, url.netloc) == (own.scheme, own.netloc):
        return url
    if url.host.endswith(_FILE_HOSTS) and url.port is None:
        return url.copy_with(scheme="https")
    raise Undeliverable("The file is not on one of QQ's own hosts.")


async def _content(response: httpx2.Response) -> bytes:
    content = bytearray()
    async for piece in response.aiter_bytes():
        content += piece
        if len(content) > LARGEST:
            raise Undeliverable(f"The file is larger than {LARGEST // MB} MB.")
    return bytes(content)
