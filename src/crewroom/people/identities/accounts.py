"""What a provider says of whoever signed in there, and the ways in which asking it can fail."""

import re

from pydantic import BaseModel

from crewroom.kernel.refusals import Forbidden, Unavailable
from crewroom.kernel.sign_in_settings import SignInProvider
from crewroom.wire.text import storable

_EMAIL = re.compile(r"[^@\s]{1,64}@[^@\s]{1,255}")


class Account(BaseModel):
    issuer: str
    subject: str
    name: str
    username: str
    email: str
    """The main one, verified or not. It is shown to its person, and decides nothing."""
    verified_emails: list[str]

    @property
    def verified_domains(self) -> set[str]:
        return {email.rpartition("@")[2] for email in self.verified_emails}

    @property
    def known_as(self) -> str:
        return self.email or self.username or self.name or self.subject


def line(value: object, limit: int = 80) -> str:
    """A claim as one line of text. Anything but a string counts as absent."""
    return " ".join(storable(value).split())[:limit] if isinstance(value, str) else ""


def address(value: object) -> str:
    """An email in the form in which it is compared, or nothing."""
    if not (isinstance(value, str) and value.isprintable() and _EMAIL.fullmatch(value)):
        return ""
    # Only A to Z are folded: Unicode's rules would make the Kelvin sign the k of someone else's address.
    return value.encode().lower().decode()


def unavailable(provider: SignInProvider, cause: str) -> Unavailable:
    return Unavailable(
        "sign_in_unavailable",
        f"{provider.label} cannot be used now: {cause}. Try again later, or tell whoever runs this server.",
        provider=provider.label,
        cause=cause,
    )


def not_confirmed(provider: SignInProvider, cause: str) -> Forbidden:
    return Forbidden(
        "sign_in_refused",
        f"{provider.label} did not confirm who you are: {cause}. "
        "Start again. If it keeps happening, tell whoever runs this server.",
        provider=provider.label,
        cause=cause,
    )
