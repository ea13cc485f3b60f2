"""Who may get at a file, and the verbs with which agents and scripts write and read small ones."""

import base64
import io
from typing import Annotated, Literal

from pydantic import AfterValidator, StringConstraints

from crewroom.chat import rooms
from crewroom.kernel import files
from crewroom.kernel.calls import Call, Visit
from crewroom.kernel.files import File
from crewroom.kernel.refusals import BadInput, NotFound
from crewroom.kernel.shapes import Id, Input, Output, Position
from crewroom.kernel.verbs import verb
from crewroom.people import members

READ_BYTES = 64_000


def _last_part(typed: str) -> str:
    name = "".join(filter(str.isprintable, typed.replace("\\", "/").rpartition("/")[2])).strip()
    if not name.strip("."):
        raise ValueError("a file needs a name")
    return name


FileName = Annotated[str, StringConstraints(min_length=1, max_length=255), AfterValidator(_last_part)]


class Named(Input):
    name: FileName


class Upload(Named):
    content: str
    encoding: Literal["text", "base64"] = "text"


class ReadFile(Input):
    file: Id
    offset: Position = 0
    """In bytes."""


class FileText(Output):
    text: str
    next_offset: int | None
    """Null at the end of the file."""


async def for_member(call: Call, file_id: str) -> File:
    """A file belongs to the rooms that it is attached in, or was taken for; before that, to its uploader."""
    if found := await files.find(call, file_id):
        file, uploader = found
        readable = await call.db.fetchval(
            """
            SELECT bool_or(may_read(rooms, $2, $3))
            FROM (SELECT file, room FROM attachments UNION ALL SELECT file, room FROM screenshots) shown
                JOIN rooms ON rooms.id = room WHERE file = $1
            """,
            file_id,
            *rooms.reader_of(call),
        )
        unshared_upload = readable is None and uploader == call.caller.handle
        if readable or unshared_upload or await members.is_avatar(call, file_id):
            return file
    raise NotFound("no_such_file", "There is no such file, or it is in a room that you are not in.")


@verb("file_upload", risk="safe", audience="everyone")
async def upload(visit: Visit, args: Upload) -> File:
    """Store a small file, to attach with `chat_post`."""
    try:
        content = (
            base64.b64decode("".join(args.content.split()), validate=True)
            if args.encoding == "base64"
            else args.content.encode()
        )
    except ValueError:
        raise BadInput("bad_input", "content: this is not valid base64.") from None
    return await files.store_bytes(
        visit.node, visit.caller.workspace, visit.caller.handle, args.name, content
    )


@verb("file_read", risk="safe", audience="everyone")
async def read_file(visit: Visit, args: ReadFile) -> FileText:
    """Read an attached text file, a page at a time."""
    async with visit.call() as call:
        file = await for_member(call, args.file)
    if (start := args.offset) >= file.size:
        return FileText(text="", next_offset=None)
    until = min(start + 2 * READ_BYTES, file.size)
    source = io.BytesIO(await files.read_bytes(visit.node, visit.caller.workspace, file.id, start, until))
    # Going on to the end of the line avoids cutting a character in two.
    page = source.read(READ_BYTES) + source.readline()
    if b"\0" in page:
        raise BadInput(
            "not_text", f"{file.name} is not UTF-8 text. Download it from /api/v1/files/{file.id}."
        )
    end = start + len(page)
    return FileText(text=page.decode("utf-8-sig", "replace"), next_offset=end if end < file.size else None)
