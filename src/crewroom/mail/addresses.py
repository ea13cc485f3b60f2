"""Mail addresses, and the other words that go in a header."""

import re
from contextlib import suppress
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from crewroom.people.handles import folded
from crewroom.wire.text import storable

LONGEST = 254
LONGEST_SUBJECT = 300
UNKNOWN = "unknown@invalid"

_ENCODED = "xn--"
_ATOM = r"[^\x00-\x20\x7f()<>\[\]:;@\\,.\"]+"
_LABEL = r"[^\x00-\x2c./:-@\[-^`{-\x7f]{1,63}"
_DOMAIN = rf"{_LABEL}(?:\.{_LABEL})*"
_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@{_DOMAIN}")
_IN_BRACKETS = re.compile(r"[^<>]*<([^<>]*)>")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def one_line(text: str, longest: int = LONGEST_SUBJECT) -> str:
    return " ".join(_CONTROLS.sub(" ", storable(text[: longest * 10])).split())[:longest]


def is_message_id(text: str) -> bool:
    return bool(_MESSAGE_ID.fullmatch(text))


def is_address(text: str) -> bool:
    # A reader would decode what follows "=?", and could find a newline there.
    return len(text) <= LONGEST and text.isprintable() and "=?" not in text and bool(_ADDRESS.fullmatch(text))


def key(address: str) -> str:
    """The form in which addresses are compared. Lookalike letters stay different."""
    local, _, domain = address.rpartition("@")
    return f"{_lower(local)}@{ascii_domain(_lower(domain))}"


def _lower(text: str) -> str:
    # The Kelvin sign would otherwise become a plain k.
    return "".join(each if each.lower().isascii() and not each.isascii() else each.lower() for each in text)


def is_listed(address: str, listed: list[str]) -> bool:
    whole = key(address)
    return not {whole, "@" + whole.rpartition("@")[2]}.isdisjoint(map(key, listed))


def ascii_word(word: str) -> str:
    return word if word.isascii() else _ENCODED + word.encode("punycode").decode()


def ascii_domain(domain: str) -> str:
    return ".".join(map(ascii_word, domain.split(".")))


def in_ascii(own: str) -> str:
    """An agent's address for a mail server that takes no other script. It leads to the same mailbox."""
    handle, _, domain = own.rpartition("@")
    return f"{ascii_word(handle)}@{ascii_domain(domain)}"


def readings(word: str) -> list[str]:
    """A handle or a label as it was typed and, if it is one in its ASCII form, as it is spelt."""
    found = [folded(word)]
    if found[0].startswith(_ENCODED):
        with suppress(UnicodeError):
            found.append(storable(found[0].removeprefix(_ENCODED).encode().decode("punycode")))
    return found


def _checked(typed: str) -> str:
    address = named[1] if (named := _IN_BRACKETS.fullmatch(typed)) else typed
    if not is_address(address):
        raise ValueError("give one address, such as ann@example.com")
    return address


def _address_or_domain(typed: str) -> str:
    if "@" not in typed[1:] and "." in typed and is_address(f"anyone@{typed.removeprefix('@')}"):
        return _lower(f"@{typed.removeprefix('@')}")
    return _lower(_checked(typed))


_Typed = Annotated[str, StringConstraints(strip_whitespace=True, max_length=400)]
Address = Annotated[_Typed, AfterValidator(_checked)]
AddressOrDomain = Annotated[_Typed, AfterValidator(_address_or_domain)]
Subject = Annotated[str, StringConstraints(max_length=LONGEST_SUBJECT), AfterValidator(one_line)]
