"""What the desktop app remembers between runs."""

import logging
from pathlib import Path
from typing import Literal

from platformdirs import user_config_path
from pydantic import BaseModel, Field, ValidationError

Language = Literal["en", "zh"]

_log = logging.getLogger(__name__)


def folder() -> Path:
    """It holds the session cookie. Agents' sandbox hides it by this name, among the browsers' profiles."""
    return user_config_path("crewroom-desktop", appauthor=False)


class Local(BaseModel, frozen=True):
    home: str
    port: int | None = None


class Remote(BaseModel, frozen=True):
    url: str


Target = Local | Remote


class Preferences(BaseModel):
    target: Target | None = None
    last_home: Local | None = None
    language: Language | None = None
    """The web app's, once it has said. Until then, the system's."""
    close_to_tray: bool = True
    zoom: float = Field(1, ge=0.5, le=3)
    places: dict[str, str] = {}
    """Each window's size and position, as Qt saves them."""
    release_feed: str | None = None
    told_of_tray: bool = False
    told_of_version: str | None = None

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return cls.model_validate_json(_file().read_bytes())
        except FileNotFoundError:
            return cls()
        except ValidationError:
            kept = _file().replace(_file().with_suffix(".damaged"))
            _log.warning(
                "The desktop app's settings were damaged, so it starts afresh. They are in %s.", kept
            )
            return cls()

    def save(self) -> None:
        draft = _file().with_suffix(".draft")
        try:
            draft.write_text(self.model_dump_json(indent=2), encoding="utf-8")
            draft.replace(_file())
        except OSError as error:
            _log.warning("Cannot save %s (%s).", _file(), error.strerror)


def _file() -> Path:
    return folder() / "settings.json"
