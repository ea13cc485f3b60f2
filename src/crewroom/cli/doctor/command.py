"""Runs the parts of the check together, and ends on time whatever they do."""

import os
import sys
import threading
import time
from collections.abc import Iterator

from crewroom import __version__
from crewroom.admin.checkup.findings import Diagnosis, found
from crewroom.cli.admin import operator_at
from crewroom.cli.computer.folder import PairedFolder
from crewroom.cli.doctor import home_folder, report, server, this_computer
from crewroom.cli.doctor.flags import SECONDS
from crewroom.cli.tables import as_json
from crewroom.cli.terminal import Problem

# What is left once Python has started, and before it has printed.
_PATIENCE_SECONDS = SECONDS - 5


def doctor(home: str | None, url: str | None, json: bool, **listening: str | None) -> None:
    if url:
        parts = {"server": server.of_a_running_node(operator_at(None, url))}
    else:
        paired = PairedFolder(home)
        parts = {
            "home": home_folder.findings(paired.home),
            "server": server.findings(paired, listening),
            "pairing": this_computer.pairing(paired),
            "engines": this_computer.engines_and_sandbox(paired.home),
            "git": this_computer.git(),
            "extras": this_computer.extras(),
        }
    running = [_Part(check, findings) for check, findings in parts.items()]
    deadline = time.monotonic() + _PATIENCE_SECONDS
    findings = report.in_order(each for part in running for each in part.findings_by(deadline))
    ok = all(each.state != "failed" for each in findings)
    whole = {"ok": ok, "version": __version__, "findings": [each.model_dump() for each in findings]}
    print(as_json(whole) if json else report.as_text(findings), flush=True)
    if any(part.is_alive() for part in running):
        # An ordinary exit would wait for the threads that it has started.
        os._exit(1)
    sys.exit(0 if ok else 1)


class _Part(threading.Thread):
    def __init__(self, check: str, findings: Iterator[Diagnosis]) -> None:
        super().__init__(daemon=True)
        self._check, self._coming, self._found = check, findings, list[Diagnosis]()
        self.start()

    def run(self) -> None:
        try:
            for finding in self._coming:
                self._found.append(finding)
        except Problem as problem:
            self._found.append(found(self._check, "failed", str(problem)))
        except Exception as error:
            # Its text may quote a setting. A check that broke must not pass by saying nothing.
            cause = getattr(error, "strerror", None) or type(error).__name__
            if file := getattr(error, "filename", None):
                cause += f": {file}"
            why = f"This could not be checked ({cause}). Run it as the user who runs Crewroom."
            self._found.append(found(self._check, "failed", why))

    def findings_by(self, deadline: float) -> list[Diagnosis]:
        self.join(max(deadline - time.monotonic(), 0))
        why = f"It gave no answer in {_PATIENCE_SECONDS} s. If it is starting, wait. If not, restart it."
        return [*self._found, *([found(self._check, "failed", why)] if self.is_alive() else [])]
