"""Type-checks for another platform just the files that could differ there: `other_platforms.py win32`.

A whole run for each platform would check every library again. `bin/test --full` does that.
"""

import re
import sys

from mypy.main import main

from steps import CHECKOUT

# The modules whose names differ from one platform to the next.
_VARYING = re.compile(
    rb"^ *(import|from) (os|signal|socket|subprocess|ctypes|select|psutil)\b"
    rb"|sys\.platform|_unix_|time\.(tzset|clock_)",
    re.MULTILINE,
)
# What is imported from any other file is `Any`, which these would object to.
_WITH_ANY = ["--no-warn-return-any", "--allow-subclassing-any", "--allow-untyped-decorators"]
_WITH_ANY += ["--no-warn-unused-ignores", "--no-warn-unused-configs"]

if __name__ == "__main__":
    everything = (
        file for folder in ("src", "bin/lib", "packaging") for file in (CHECKOUT / folder).rglob("*.py")
    )
    files = [str(file) for file in everything if _VARYING.search(file.read_bytes())]
    platform = sys.argv[1]
    options = ["--platform", platform, "--cache-dir", f".mypy_cache/{platform}-part", "--follow-imports=skip"]
    main(args=[*options, *_WITH_ANY, *files])
