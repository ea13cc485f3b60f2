"""Hands over a file that the caller may have: from the home, by a signed link, or relayed from S3."""

from starlette.responses import FileResponse, RedirectResponse, Response, StreamingResponse

from crewroom.kernel import files
from crewroom.kernel.calls import Visit
from crewroom.kernel.file_stores import LINK_SECONDS, FolderStore
from crewroom.kernel.file_types import safe_headers

# A browser reuses a link for this long, and so finds the picture in its cache.
_REUSE_SECONDS = LINK_SECONDS - 60


async def response_with(visit: Visit, file: files.File, *, relay: bool) -> Response:
    store, key = visit.node.part(files.store_at), files.key_of(visit.caller.workspace, file.id)
    # Even a picture runs in no origin.
    headers = safe_headers(file.name) | {"Content-Security-Policy": "sandbox"}
    if isinstance(store, FolderStore):
        return FileResponse(await store.path(key), headers=headers)
    # A computer need only reach the server, so a turn is sent nowhere else.
    if not (relay or visit.caller.turn) and (link := await store.link(key, file.name)):
        return RedirectResponse(link, 302, {"Cache-Control": f"private, max-age={_REUSE_SECONDS}"})
    return StreamingResponse(await store.get(key), headers=headers | {"Content-Length": str(file.size)})
