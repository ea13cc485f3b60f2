"""What differs between systems stays in `system/`. mypy finds the names that a system lacks."""

import re
from pathlib import Path

import crewroom

SOURCE = Path(crewroom.__file__).parent
# The other two have a part for each system by their nature.
MAY_DIFFER = ("system/", "desktop/", "computer/desktop/")
# Each passes the type check everywhere, and does something else, or nothing, on Windows.
DIFFERENCES = re.compile(
    r"\b(sys\.platform|os\.name|os\.kill|os\.exec[lv]\w*|add_signal_handler|start_new_session|creationflags"
    r"|preexec_fn|pass_fds|\w*dir_fd|SO_REUSEADDR)\b|platform\.system\(\) *(==|!=|in)"
    r"|^ *(import|from) (fcntl|pwd|grp|resource|termios|msvcrt|winreg|uvloop|win32\w+)\b",
    re.MULTILINE,
)


def test_only_the_system_package_tells_systems_apart():
    found = {
        f"{name}: {match[0].strip()}"
        for file in SOURCE.rglob("*.py")
        if not (name := file.relative_to(SOURCE).as_posix()).startswith(MAY_DIFFER)
        for match in DIFFERENCES.finditer(file.read_text("utf-8"))
    }
    assert not found, "Use crewroom.system, or add what is missing to it."
