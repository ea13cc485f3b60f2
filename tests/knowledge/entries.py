"""Writing, importing and reading entries of memory."""

import re
from pathlib import Path

SAMPLE = (Path(__file__).parent / "samples" / "instructions.md").read_text(encoding="utf-8")


async def preview(person, markdown, scope="global"):
    return await person.call("memory_preview", scope=scope, markdown=markdown)


async def take(person, markdown, scope="global"):
    entries = [each["entry"] for each in (await preview(person, markdown, scope))["candidates"]]
    return await person.call("memory_import", scope=scope, entries=entries)


async def save(member, text, scope="global", type="convention", **args):
    return await member.call("memory_create", scope=scope, type=type, text=text, **args)


def quoted(text):
    return re.findall(r"<memory [^>]*[^/]>(.*?)</memory>", text, re.DOTALL)


async def texts(member, **args):
    return [each["text"] for each in (await member.call("memory_query", **args))["memories"]]
