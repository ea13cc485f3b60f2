"""What `crewroom doctor` finds."""

import asyncio
import json


class Findings:
    def __init__(self, findings):
        self.all, self.text = findings, json.dumps(findings, ensure_ascii=False)

    def states(self, check):
        return [each["state"] for each in self.all if each["check"] == check]

    def said(self, check, state):
        """The one message of that kind."""
        found = [each["message"] for each in self.all if (each["check"], each["state"]) == (check, state)]
        assert len(found) == 1, self.all
        return found[0]


def findings_in(done):
    """Of a command that was given `--json`."""
    assert "Traceback" not in done.stderr, done.stderr
    report = json.loads(done.stdout)
    failed = any(each["state"] == "failed" for each in report["findings"])
    assert (report["ok"], done.returncode) == (not failed, int(failed))
    return Findings(report["findings"])


async def examined(up, *words, **env):
    return findings_in(await asyncio.to_thread(up.run, "doctor", "--json", *words, env=env))


async def checkup(crew):
    return Findings((await crew.operator.call("operator_checkup"))["findings"])
