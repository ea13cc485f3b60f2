"""Where each system keeps things."""

import sys
from pathlib import Path

from platformdirs import PlatformDirs

from crewroom.system.identity import is_root

_FOLDERS = PlatformDirs("crewroom", appauthor=False)

OWNERS_SETTINGS: list[str]
"""The folders of a person's home, besides those with a dot, whose files the system obeys."""
BROWSER_PROFILES: list[str]
"""In a person's home, besides those that Linux has."""

if sys.platform == "win32":
    OWNERS_SETTINGS = ["AppData", "Documents/PowerShell", "Documents/WindowsPowerShell"]
    BROWSER_PROFILES = [
        f"AppData/Local/{name}" for name in ("Google", "Chromium", "BraveSoftware", "Vivaldi")
    ]
    BROWSER_PROFILES += ["AppData/Local/Microsoft/Edge", "AppData/Roaming/Mozilla"]
elif sys.platform == "darwin":
    OWNERS_SETTINGS = ["Library"]
    BROWSER_PROFILES = [
        f"Library/Application Support/{name}"
        for name in ("Google", "Chromium", "BraveSoftware", "Vivaldi", "Microsoft Edge", "Firefox", "Arc")
    ]
    BROWSER_PROFILES += ["Library/Cookies", "Library/Containers/com.apple.Safari"]
else:
    OWNERS_SETTINGS, BROWSER_PROFILES = [], []


def data() -> Path:
    if sys.platform == "win32":
        # The folder itself also holds the cache.
        return _FOLDERS.user_data_path / "Data"
    return _FOLDERS.site_data_path if is_root() else _FOLDERS.user_data_path


def cache() -> Path:
    """Root's is system-wide, because PostgreSQL then runs from it as `nobody`."""
    return _FOLDERS.site_cache_path if is_root() else _FOLDERS.user_cache_path


def conda_programs(prefix: Path) -> Path:
    """Where a package from conda-forge has put its programs."""
    if sys.platform == "win32":
        return prefix if (prefix / "node.exe").exists() else prefix / "Library/bin"
    return prefix / "bin"
