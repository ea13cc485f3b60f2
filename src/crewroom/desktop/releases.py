"""Whether there is a newer Crewroom than this one."""

import logging
import re

import httpx2
from pydantic import BaseModel, Field, ValidationError

from crewroom import __version__

_log = logging.getLogger(__name__)

_VERSION = r"[0-9]{1,6}(\.[0-9]{1,6}){0,3}"
_LARGEST_FEED = 64 * 1024


class Release(BaseModel):
    version: str = Field(pattern=f"^{_VERSION}$")
    url: str | None = Field(None, pattern=r"^https?://", max_length=2000)


def newest(*releases: Release | None) -> Release | None:
    """The first of the newest, if it is newer than this app."""
    newer = [each for each in releases if each and _order(each.version) > _order(__version__)]
    return max(newer, key=lambda each: _order(each.version), default=None)


def of_server(version: str) -> Release | None:
    """A version with letters in it is not a release."""
    return Release(version=version) if re.fullmatch(_VERSION, version) else None


def in_feed(feed: str) -> Release | None:
    try:
        with httpx2.stream("GET", feed, timeout=20, follow_redirects=True) as response:
            response.raise_for_status()
            return Release.model_validate_json(next(response.iter_bytes(_LARGEST_FEED), b""))
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        _log.warning("Cannot read the release feed (%s).", error)
    except ValidationError:
        _log.warning('The release feed is not like {"version": "1.2.3", "url": "https://…"}.')
    return None


def _order(version: str) -> list[int]:
    numbers = [int(number) for number in re.findall("[0-9]+", version)]
    return numbers + [0] * (4 - len(numbers))
