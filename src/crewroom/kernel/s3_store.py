"""Files in a bucket of S3, or of any server that speaks its API."""

import logging
import re
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

import obstore
from obstore.exceptions import BaseError, PermissionDeniedError, UnauthenticatedError

from crewroom.kernel.file_stores import LINK_SECONDS, Missing
from crewroom.kernel.file_types import safe_headers
from crewroom.kernel.refusals import Unavailable
from crewroom.kernel.settings import Settings

# The least that S3 takes as a part of an upload.
_PART = 5 * 1024 * 1024
_CHUNK = 256 * 1024
_FAILURES = (BaseError, OSError)
# AWS answers so for a bucket in another region, and the library gives neither a class of its own.
_WRONG_REGION = re.compile("AuthorizationHeaderMalformed|redirect without LOCATION")
_log = logging.getLogger(__name__)


class S3Store:
    def __init__(self, settings: Settings) -> None:
        self._bucket = _bucket(settings, settings.s3_url)
        self._public = settings.s3_links_url and _bucket(settings, settings.s3_links_url)

    async def put(self, key: str, content: AsyncIterable[bytes], name: str = "") -> None:
        source, first, own = aiter(content), bytearray(), []

        async def whole() -> AsyncIterator[bytes]:
            yield bytes(first)
            first.clear()
            try:
                async for chunk in source:
                    yield chunk
            except Exception as error:
                own.append(error)
                raise

        while len(first) < _PART and (chunk := await anext(source, None)) is not None:
            first += chunk
        # A small file takes one request, where an upload in parts takes three.
        body = bytes(first) if len(first) < _PART else whole()
        try:
            await self._bucket.put_async(key, body, attributes=safe_headers(name), max_concurrency=2)
        except _FAILURES as error:
            raise own[0] if own else _away(error) from None

    async def get(self, key: str, start: int = 0, end: int | None = None) -> AsyncIterator[bytes]:
        options: Any = {"range": (start, end)} if end else {"range": {"offset": start}} if start else {}
        with _reading():
            return _chunks(await self._bucket.get_async(key, options=options))

    async def delete(self, key: str) -> None:
        with suppress(Missing), _reading():
            await self._bucket.delete_async(key)

    async def listing(self) -> AsyncIterator[tuple[str, int]]:
        try:
            async for batch in self._bucket.list():
                for each in batch:
                    yield each["path"], each["size"]
        except _FAILURES as error:
            raise _away(error) from None

    async def link(self, key: str, name: str) -> str | None:
        if not self._public:
            return None
        with _reading():
            stored = (await self._bucket.get_async(key, options={"head": True})).attributes
            # A link answers with the headers that are stored, and another program may have copied the file.
            if not safe_headers(name).items() <= stored.items():
                return None
            return await obstore.sign_async(self._public, "GET", key, timedelta(seconds=LINK_SECONDS))


def _bucket(settings: Settings, endpoint: str) -> obstore.store.S3Store:
    def keys() -> Any:
        return {
            "access_key_id": settings.s3_access_key_id,
            "secret_access_key": settings.s3_secret_access_key,
            "expires_at": None,
        }

    return obstore.store.S3Store(
        settings.s3_bucket,
        prefix=settings.s3_prefix.strip("/") or None,
        region=settings.s3_region,
        # Of the two ways to name an endpoint, this is the one that no AWS_* variable outranks.
        aws_endpoint_url_s3=endpoint,
        virtual_hosted_style_request=False,
        disable_bulk_delete=True,
        # Without a provider, the library looks for credentials in variables and at the metadata address.
        credential_provider=keys if settings.s3_credentials == "keys" else None,
        client_options={"allow_http": endpoint.startswith("http:"), "timeout": "1h", "read_timeout": "30s"},
        retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=10)},
    )


async def _chunks(found: "obstore.GetResult") -> AsyncIterator[bytes]:
    with _reading():
        async for chunk in found.stream(_CHUNK):
            yield bytes(chunk)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise Missing(
            "This file is not in the server's S3 bucket. If it is older than the bucket, the operator can "
            "run `crewroom admin copy-files`. If not, restore it or upload it again."
        ) from None
    except _FAILURES as error:
        raise _away(error) from None


def _away(error: Exception) -> Unavailable:
    # The rest of an answer may repeat what was signed.
    code = re.search(r"<Code>(\w+)</Code>", str(error))
    _log.warning("S3 failed: %s", code[1] if code else str(error).partition("\n")[0].partition("<")[0])
    if _WRONG_REGION.search(str(error)):
        return Unavailable(
            "storage_refused",
            "The file storage's bucket is in another region. The operator must set CREWROOM_S3_REGION to it.",
        )
    if isinstance(error, PermissionDeniedError | UnauthenticatedError | FileNotFoundError):
        return Unavailable(
            "storage_refused",
            f"The file storage refused this server{f' ({code[1]})' if code else ''}. "
            "Its operator must check the bucket, region and keys in CREWROOM_S3_*.",
        )
    return Unavailable("storage_away", "The file storage is not answering. Try again in a moment.")
