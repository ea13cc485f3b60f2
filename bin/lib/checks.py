"""The part of bin/test that runs inside .venv. Every check runs, even after one has failed."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import debian_packages
from crewroom.cli import programs
from crewroom.cli.terminal import Problem
from steps import CHECKOUT, VENV, announce, one_at_a_time
from web_app import WEB, install_packages, with_node

CORES = 2
# A test spends much of its time waiting, so it takes two workers to fill a core.
PYTEST = ["pytest", "-n", str(2 * CORES), "--dist", "worksteal"]
CHECKS = [
    (CHECKOUT, ["mypy"]),
    (CHECKOUT, ["ruff", "check"]),
    (CHECKOUT, ["ruff", "format", "--check"]),
    (CHECKOUT, ["lint-imports", "--no-logo"]),
    (WEB, ["npm", "run", "lint"]),
    (WEB, ["npm", "run", "types"]),
    (WEB, ["npm", "test"]),
    (WEB, ["npm", "run", "mobile"]),
]
PLATFORMS = ["win32", "darwin"]
ELSEWHERE = [(CHECKOUT, ["python", "bin/lib/other_platforms.py", name]) for name in PLATFORMS]
ELSEWHERE_IN_FULL = [
    (
        CHECKOUT,
        ["mypy", "--platform", name, "--cache-dir", f".mypy_cache/{name}", "src", "bin/lib", "packaging"],
    )
    for name in PLATFORMS
]


def failed_checks(*, full: bool) -> list[str]:
    environment = with_node()
    environment["PATH"] = f"{VENV / 'bin'}{os.pathsep}{environment['PATH']}"
    # Without cached bytecode, each of the many processes that the tests start compiles its imports again.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    run = partial(subprocess.run, env=environment, stdin=subprocess.DEVNULL, text=True)
    results = []
    with ThreadPoolExecutor(CORES) as pool:
        checks = [
            pool.submit(run, command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            for folder, command in CHECKS + (ELSEWHERE_IN_FULL if full else ELSEWHERE)
        ]
        # Or else all of pytest's workers would compile the same modules at once.
        pool.submit(run, ["pytest", "--collect-only"], cwd=CHECKOUT, capture_output=True)
        with one_at_a_time():
            install_packages(CHECKOUT / "tests/engines")
            debian_packages.install(full=full)
        for check in checks:
            results.append(done := check.result())
            announce(f"\n$ {subprocess.list2cmdline(done.args)}\n{done.stdout.rstrip()}")
    pytest = [*PYTEST, *([] if full else ["-m", "not full"])]
    announce(f"\n$ {subprocess.list2cmdline(pytest)}")
    results.append(run(pytest, cwd=CHECKOUT))
    return [subprocess.list2cmdline(done.args) for done in results if done.returncode]


if __name__ == "__main__":
    try:
        with one_at_a_time():
            programs.fetched(programs.POSTGRES)
            programs.fetched(programs.MAILPIT)
            programs.fetched(programs.VALKEY)
            programs.fetched(programs.SEAWEEDFS)
            install_packages(WEB)
            install_packages(CHECKOUT / "mobile")
        failed = failed_checks(full="--full" in sys.argv)
    except Problem as problem:
        sys.exit(str(problem))
    if failed:
        sys.exit(f"\nFailed: {'; '.join(failed)}")
