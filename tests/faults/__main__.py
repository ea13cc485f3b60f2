"""`python -m tests.faults 1-50` runs these seeds of the fault run, and prints a line for each."""

import argparse
import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

from tests.faults.checker import check
from tests.faults.cluster import Cluster
from tests.faults.history import History
from tests.faults.patches import SABOTAGE
from tests.faults.report import report
from tests.faults.run import run_seed


def seeds(text):
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


async def run_all(numbers, folder, sabotage):
    failed = []
    async with Cluster.running(folder, sabotage) as cluster:
        for seed in numbers:
            history, path = await run_seed(cluster, seed)
            findings = check(history)
            print(f"Seed {seed}", report(history, findings, path), flush=True)
            failed += [seed] * bool(findings)
    print(f"{len(numbers) - len(failed)} of {len(numbers)} seeds passed.")
    return bool(failed)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("seeds", nargs="?", type=seeds, help="one seed, or FIRST-LAST")
    what.add_argument("--check", type=Path, metavar="HISTORY", help="judge a saved history again")
    parser.add_argument("--sabotage", choices=SABOTAGE, help="switch this off in the nodes, to see it caught")
    parser.add_argument("--keep", action="store_true", help="keep histories and logs even if all seeds pass")
    args = parser.parse_args()
    if args.check:
        findings = check(history := History.load(args.check))
        print("It", report(history, findings, args.check))
        return bool(findings)
    folder = Path(tempfile.mkdtemp(prefix="crewroom-faults-"))
    failed = asyncio.run(run_all(args.seeds, folder, args.sabotage))
    if failed or args.keep:
        print(f"Histories and logs are in {folder}")
    else:
        shutil.rmtree(folder)
    return failed


sys.exit(main())
