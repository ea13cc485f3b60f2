"""A run's verdict in words."""

from itertools import groupby

from tests.faults.checker import exercise

MOST_SHOWN = 3


def report(history, findings, path):
    seconds = history.entries[-1].at - history.entries[0].at
    counts = ", ".join(f"{times} {what}" for what, times in exercise(history).items())
    lines = [f"{'FAILED' if findings else 'passed'} in {seconds:.0f} s: {counts}"]
    for promise, group in groupby(findings, lambda finding: finding.promise):
        found = list(group)
        lines += [f"  {finding}" for finding in found[:MOST_SHOWN]]
        if len(found) > MOST_SHOWN:
            lines.append(f"  {promise}: and {len(found) - MOST_SHOWN} more.")
    return "\n".join([*lines, f"  The history is {path}"] if findings else lines)
