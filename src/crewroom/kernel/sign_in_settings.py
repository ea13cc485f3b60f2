"""The providers that people may sign in through. Only the operator sets them, with variables."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from crewroom.wire.addresses import is_loopback

PREFIXES = ("CREWROOM_OIDC_", "CREWROOM_GITHUB_")
GOOGLE = "https://accounts.google.com"
GITHUB = "https://github.com"
DISCOVERY_PATH = "/.well-known/openid-configuration"

_SHARED = "CLIENT_ID|CLIENT_SECRET|LABEL|JOIN|JOIN_DOMAINS"
_VARIABLE = re.compile(
    rf"(CREWROOM_OIDC_[A-Z0-9]+(?:_[A-Z0-9]+)*)_(ISSUER|{_SHARED})|(CREWROOM_GITHUB)_(URL|{_SHARED})"
)
_DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")

ProviderKind = Literal["oidc", "github"]


class WrongSetting(Exception):
    """Its message names the variable and never the value, which may be a secret."""


@dataclass(frozen=True)
class SignInProvider:
    id: str
    kind: ProviderKind
    label: str
    issuer: str
    """With no slash at the end. For GitHub, the site's address."""
    client_id: str
    client_secret: str = field(repr=False)
    join: str | None = None
    """The short name of a workspace that its people may join with no invitation."""
    join_domains: frozenset[str] = frozenset()

    @property
    def return_path(self) -> str:
        """Each has its own, so that one provider's code is never sent to another."""
        return f"/sign-in/{self.id}"


def is_secure(url: str) -> bool:
    """A well-formed address that a secret may be sent to."""
    try:
        parts = urlsplit(url)
        return (
            bool(parts.hostname and parts.port != 0 and re.fullmatch(r"[!-~]+", url))
            and not (parts.username or parts.fragment)
            and (parts.scheme == "https" or (parts.scheme == "http" and is_loopback(url)))
        )
    except ValueError:
        return False


def providers_in(environment: Mapping[str, str]) -> tuple[SignInProvider, ...]:
    groups: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name, value in sorted(environment.items()):
        if not name.upper().startswith(PREFIXES) or not value.strip():
            continue
        if not (known := _VARIABLE.fullmatch(name.upper())):
            raise WrongSetting(
                f"{name} is not a setting. Use CREWROOM_OIDC_<NAME>_ISSUER or CREWROOM_GITHUB_URL, "
                f"or end either with one of {_SHARED.replace('|', ', ')} instead."
            )
        stem, part = filter(None, known.groups())
        groups[stem][part] = value.strip()
    if {"CREWROOM_OIDC_GITHUB", "CREWROOM_GITHUB"} <= groups.keys():
        raise WrongSetting("CREWROOM_OIDC_GITHUB_* has the same name as GitHub. Give it another.")
    return tuple(_provider(stem, parts) for stem, parts in groups.items())


def _provider(stem: str, parts: dict[str, str]) -> SignInProvider:
    is_github = stem == "CREWROOM_GITHUB"
    name = stem.removeprefix("CREWROOM_").removeprefix("OIDC_")
    needed = ["CLIENT_ID", "CLIENT_SECRET"] if is_github else ["ISSUER", "CLIENT_ID", "CLIENT_SECRET"]
    if missing := [f"{stem}_{part}" for part in needed if part not in parts]:
        raise WrongSetting(f"{stem}_{next(iter(parts))} is set, so set {' and '.join(missing)} too.")
    for part, value in parts.items():
        if not value.isprintable():
            raise WrongSetting(f"{stem}_{part} is not usable. It must be one line of text.")
    where = "URL" if is_github else "ISSUER"
    issuer = parts.get(where, GITHUB).rstrip("/").removesuffix(DISCOVERY_PATH)
    if not is_secure(issuer) or "?" in issuer:
        raise WrongSetting(
            f"{stem}_{where} is not usable. It must be an https address with no query, "
            "or an http one on this machine."
        )
    origin = "://".join(urlsplit(issuer)[:2])
    issuer = origin.lower() + issuer[len(origin) :]
    return SignInProvider(
        id=name.lower().replace("_", "-"),
        kind="github" if is_github else "oidc",
        label=parts.get("LABEL", "GitHub" if is_github else name.replace("_", " ").title()),
        issuer=issuer,
        client_id=parts["CLIENT_ID"],
        client_secret=parts["CLIENT_SECRET"],
        join=parts.get("JOIN"),
        join_domains=_join_domains(stem, parts, issuer),
    )


def _join_domains(stem: str, parts: dict[str, str], issuer: str) -> frozenset[str]:
    typed = parts.get("JOIN_DOMAINS", "")
    domains = frozenset(each.removeprefix("@") for each in typed.lower().replace(",", " ").split())
    if typed and not (domains and all(map(_DOMAIN.fullmatch, domains))):
        raise WrongSetting(f"{stem}_JOIN_DOMAINS is not usable. List domains, as in example.com,example.org.")
    if domains and "JOIN" not in parts:
        raise WrongSetting(f"{stem}_JOIN_DOMAINS is set, so set {stem}_JOIN to a workspace's short name too.")
    if "JOIN" in parts and not domains and issuer in (GOOGLE, GITHUB):
        raise WrongSetting(
            f"{stem}_JOIN alone would let in anyone with an account at {issuer}. Set {stem}_JOIN_DOMAINS too."
        )
    return domains
