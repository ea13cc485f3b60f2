"""An agent's tool calls as people see them: a title, the exact effect, and the risk."""

import difflib
import json
import os
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from crewroom.computer.engines.base import Setup
from crewroom.computer.engines.json_lines import Message
from crewroom.computer.risk import edit_risk, narrow_kind, one_line, read_risk, resolved, shell_risk
from crewroom.computer.tools.mcp.launch import risk_of
from crewroom.wire.steps import ApprovalAsked, Risk, Step, StepStatus

EDITS = ("edit", "delete", "move")
READS = ("read", "search")
TOOLS = {"execute": "shell", "fetch": "web_fetch", "other": "tool", **dict.fromkeys(EDITS, "edit")}
PATH_FIELDS = ("filePath", "filepath", "file_path", "path")
STATUSES: dict[str, StepStatus] = {"completed": "ok", "failed": "error"}
# Comparing two texts can take time by the square of their length.
LONGEST_COMPARED = 5_000


@dataclass
class ToolCall:
    """What is known of a call so far. Each message about it holds only what has changed."""

    key: str
    kind: str = "other"
    title: str = ""
    status: StepStatus = "running"
    pending: bool = False
    """Announced, and not yet begun."""
    arguments: Message = field(default_factory=dict)
    paths: set[str] = field(default_factory=set)
    diff: str = ""
    output: str = ""
    name: str = ""
    """The tool's own name, if the agent says."""
    verb: str = ""
    """Set if it calls one of Crewroom's verbs."""
    command: str = ""
    reply: int | None = None
    """The number of the model's reply that made it."""
    allowed: ApprovalAsked | None = None
    refusal: str = ""

    def update(self, fields: Message) -> None:
        # A request may be about one aspect of a call, such as its folder, and then has no kind of its own.
        if fields.get("kind") not in (None, "other"):
            self.kind = str(fields["kind"])
        self.title = str(fields.get("title") or self.title)
        self.status = STATUSES.get(str(fields.get("status")), self.status)
        if "sessionUpdate" in fields and fields.get("status"):
            self.pending = fields["status"] == "pending"
        if isinstance(arguments := fields.get("rawInput"), dict):
            self.arguments |= arguments
        self.paths |= {str(place["path"]) for place in fields.get("locations") or []}
        if isinstance(content := fields.get("content"), list):
            edits = [part for part in content if part["type"] == "diff"]
            self.paths |= {str(edit["path"]) for edit in edits}
            self.diff = "\n".join(map(_diff, edits)) or self.diff
            self.output = "\n".join(_text(part["content"]) for part in content if part["type"] == "content")
        if (result := fields.get("rawOutput")) is not None:
            self.output = self.output or (result if isinstance(result, str) else _pretty(result))
        match result:
            case {"exitCode": int(code)} | {"metadata": {"exit": int(code)}} if code and self.status == "ok":
                self.status = "error"

    def step(self, setup: Setup) -> Step:
        finished = self.status != "running"
        return Step(
            key=self.key,
            kind="tool",
            tool=self._tool,
            title=self._title(setup),
            input=self._detail(setup),
            output=(self.refusal or self.output) if finished else "",
            status="error" if finished and self.refusal else self.status,
            changes=finished and self._changes(setup),
        )

    def approval(self, key: str, setup: Setup) -> ApprovalAsked:
        risk, kind = self._risk(setup)
        title, detail = self._title(setup), self._detail(setup)
        if not (self.is_shell or self.diff or self.arguments):
            detail = f"{detail}\n{self.output}".strip()
        return ApprovalAsked(key=key, tool=self._tool, risk=risk, kind=kind, title=title, detail=detail)

    @property
    def is_shell(self) -> bool:
        return self.kind == "execute" and bool(self.command)

    @property
    def _tool(self) -> str:
        return self.verb or (self.kind == "other" and self.name) or TOOLS.get(self.kind, self.kind)

    def _changes(self, setup: Setup) -> bool:
        if self.verb or self.refusal:
            return False
        if self.kind == "execute":
            return self._risk(setup)[0] != "safe"
        return self.status == "ok" if self.kind in EDITS else self.kind == "other" and bool(self.allowed)

    def _risk(self, setup: Setup) -> tuple[Risk, str]:
        paths = self.paths | {str(self.arguments[name]) for name in PATH_FIELDS if self.arguments.get(name)}
        if self.is_shell:
            # OpenCode lists the other folders that a command would reach.
            other = next(iter(self.arguments.get("directories") or []), None)
            return shell_risk(
                self.command, resolved(other, setup.folder) if other else self._start(setup), setup
            )
        if self.kind in EDITS:
            return edit_risk(paths, setup)
        if self.kind in READS and paths:
            risks = [read_risk(path, setup) for path in sorted(paths)]
            risky = [each for each in risks if each[0] != "safe"]
            return ("dangerous", "") if len(risky) > 1 else (risky or risks)[0]
        if self.kind == "fetch" and (url := self.arguments.get("url")):
            return "dangerous", narrow_kind(f"fetch: {urlsplit(url).netloc}")
        if self.kind == "other" and self.name:
            # Gemini CLI's tool is `server: tool`, and OpenCode's `server_tool`.
            return risk_of(self.name, setup, "{}: " if ": " in self.name else "{}_"), narrow_kind(
                f"tool: {self.name}"
            )
        return "dangerous", ""

    def _start(self, setup: Setup) -> Path:
        return resolved(self.arguments.get("workdir") or self.arguments.get("cwd") or ".", setup.folder)

    def _title(self, setup: Setup) -> str:
        if self.verb:
            return self.verb
        if self.is_shell:
            return one_line(self.command)
        if self.kind in (*EDITS, "read") and self.paths:
            names = {str(setup.folder / path).removeprefix(f"{setup.folder}{os.sep}") for path in self.paths}
            return one_line(f"{self.kind.capitalize()} {', '.join(sorted(names))}")
        return one_line(self.title or self._tool)

    def _detail(self, setup: Setup) -> str:
        if self.is_shell:
            start = self._start(setup)
            return self.command if start == setup.folder else f"cd {shlex.quote(str(start))}\n{self.command}"
        return self.diff or (_pretty(self.arguments) if self.arguments else self.title)


def _diff(edit: Message) -> str:
    name, old, new = edit["path"], (edit.get("oldText") or "").splitlines(), edit["newText"].splitlines()
    if min(len(old), len(new)) <= LONGEST_COMPARED:
        return "\n".join(difflib.unified_diff(old, new, name, name, lineterm="")) or name
    return "\n".join([f"--- {name}", f"+++ {name} (the whole file)", *(f"+{line}" for line in new)])


def _text(block: Message) -> str:
    return str(block["text"]) if block["type"] == "text" else f"[{block['type']}]"


def _pretty(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
