"""Measures Crewroom at scale, beside the floor. Exits with 1 if a target is missed."""

import json
import sys
from dataclasses import asdict
from importlib import import_module

from bench.rounds import flags
from bench.table import Row

# Each is a module with `measure(rounds: int) -> Iterator[Row]`.
PARTS = ["posts", "sockets", "reads", "switching"]


def main() -> None:
    parser = flags("bench", __doc__, rounds=5)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    rows: list[Row] = []
    for part in options.only:
        for row in import_module(f"bench.{part}").measure(options.rounds):
            rows.append(row)
            print(json.dumps(asdict(row) | {"met": row.is_met}) if options.json else row, flush=True)
    sys.exit(not all(row.is_met for row in rows))


if __name__ == "__main__":
    main()
