"""What a page may say to the app. The web app's half is in `web/src/lib/desktop.ts`."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from crewroom.desktop.preferences import Language

_Text = Annotated[str, Field(max_length=4000)]


class Hello(BaseModel):
    """Someone is signed in, and the page is listening."""

    type: Literal["hello"]
    language: Language
    server_version: _Text


class Badge(BaseModel):
    type: Literal["badge"] = "badge"
    urgent: int = Field(0, ge=0, lt=2**31)
    unread: bool = False


class Notify(BaseModel):
    type: Literal["notify"]
    title: _Text
    body: _Text
    tag: _Text
    url: _Text


class Withdraw(BaseModel):
    type: Literal["withdraw"]
    tag: _Text


class Set(BaseModel):
    type: Literal["set"] = "set"
    start_at_login: bool | None = None
    close_to_tray: bool | None = None


class Ask(BaseModel):
    type: Literal["choose_server", "drag"]


class Pressed(BaseModel):
    """A button on one of the app's own pages. No server's page can send this."""

    type: Literal["retry", "cancel", "choose_server", "use_here", "connect"]
    address: str = ""


FromServer = Hello | Badge | Notify | Withdraw | Set | Ask
FROM_SERVER: TypeAdapter[FromServer] = TypeAdapter(Annotated[FromServer, Field(discriminator="type")])
