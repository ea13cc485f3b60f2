"""The server's English, read from its source, and the Chinese that the web app has for it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import crewroom

SOURCE = Path(crewroom.__file__).parent
WEB = Path(__file__).parents[2] / "web/src"

_REFUSALS = {"Unauthenticated", "Forbidden", "NotFound", "Conflict", "TooLarge", "BadInput", "TooFast"}
_REFUSALS |= {"Unavailable", "Refusal"}
# Their words go to a log, a schema or a model.
_UNSEEN = {
    "debug",
    "info",
    "warning",
    "error",
    "exception",
    "Field",
    "ToolError",
    "RuntimeError",
    "TypeError",
}
_SENTENCE = re.compile(
    r"""
    (?=[A-Z{@]|bubblewrap)
    (?=.*([a-z]{2}\ (\{\}\ |“|[A-Z]+\ )?[a-z{]|\ said:))  # It has words,
    .*([.?”]|[.:”]\ ?\{\}(\ \{\})?|\.\n\{\})              # and ends, or leads on to another sentence.
    """,
    re.DOTALL | re.VERBOSE,
)
_SQL = re.compile(r"\b(SELECT|UPDATE|INSERT|DELETE|WHERE)\b")
_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_ENTRY = re.compile(rf"^  (\w+|{_STRING}):\s+({_STRING}),$", re.MULTILINE)


@dataclass(frozen=True)
class Said:
    module: str
    """Such as `chat/rooms`."""
    text: str | None
    """With `{}` for each value. None if it is put together elsewhere."""
    reason: str | None = None
    """A refusal's."""


def template(node: ast.AST) -> str | None:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value.strip()
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values).strip()
    return None


def called(node: ast.AST) -> str:
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


def _branches(node: ast.expr) -> list[ast.expr]:
    return [*_branches(node.body), *_branches(node.orelse)] if isinstance(node, ast.IfExp) else [node]


def said_in(node: ast.AST, module: str) -> Iterator[Said]:
    name, children = called(node), ast.iter_child_nodes(node)
    if name in _UNSEEN or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        return
    if (text := template(node)) is not None:
        text = re.sub(r"\{\w+\}", "{}", text)
        if _SENTENCE.fullmatch(text) and not _SQL.search(text):
            yield Said(module, text)
        return
    if name in _REFUSALS and len(node.args) > 1 and (reason := template(node.args[0])):
        yield from (Said(module, template(branch), reason) for branch in _branches(node.args[1]))
        return
    # A validator's words follow the field's name in a `bad_input` refusal.
    if name == "ValueError" and node.args and (text := template(node.args[0])):
        yield Said(module, text)
        return
    for child in children:
        yield from said_in(child, module)


def modules() -> dict[str, ast.Module]:
    return {
        path.relative_to(SOURCE).with_suffix("").as_posix(): ast.parse(path.read_text(encoding="utf-8"))
        for path in sorted(SOURCE.rglob("*.py"))
    }


def table(source: str, name: str) -> dict[str, str]:
    """The strings of `const name = {…}` in a TypeScript file."""
    found = re.search(rf"const {name}\b[^\n]*= \{{(.*?)\}};$", source, re.DOTALL | re.MULTILINE)
    body = found[1] if found else ""
    entries = _ENTRY.findall(body if "\n" in body else f"  {body.strip()},")
    return {
        key if key.isidentifier() else ast.literal_eval(key): ast.literal_eval(text) for key, text in entries
    }


def catalogue(name: str) -> dict[str, str]:
    """`refusals` or `sentences`, from every file of `i18n/server/`."""
    files = sorted((WEB / "i18n/server").glob("*.ts"))
    return {
        key: text for file in files for key, text in table(file.read_text(encoding="utf-8"), name).items()
    }
