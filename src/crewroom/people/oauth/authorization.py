"""An authorization request. It travels through sign-in to the consent page as a signed ticket."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from crewroom.kernel.calls import Node
from crewroom.people.oauth import clients, protocol, redirects
from crewroom.people.oauth.client_documents import ClientDocuments
from crewroom.people.oauth.clients import Client
from crewroom.people.oauth.protocol import OAuthError, Parameters
from crewroom.wire.addresses import LOOPBACK_NAMES

QUERY_LIMIT = 5_000

_CHALLENGE = re.compile(r"[A-Za-z0-9_-]{43}")


@dataclass(frozen=True)
class Authorization:
    """A request whose client is known and lists its redirect, so that it is safe to answer."""

    issuer: str
    client: Client
    redirect_uri: str
    parameters: Parameters

    def answer(self, fields: dict[str, str]) -> str:
        if state := self.parameters.every("state"):
            fields = fields | {"state": state[0]}
        return redirects.with_fields(self.redirect_uri, fields | {"iss": self.issuer})

    def check(self, node: Node) -> None:
        """A refusal from here has the address that tells the client of it, as `redirect`."""
        try:
            self.parameters.optional("state")
            if self.parameters.required("response_type") != "code":
                raise OAuthError("unsupported_response_type", "The response_type must be code.")
            if self.parameters.optional("code_challenge_method") != "S256" or not _CHALLENGE.fullmatch(
                self.parameters.required("code_challenge")
            ):
                raise OAuthError("invalid_request", "PKCE is required. Send a code_challenge made with S256.")
            protocol.check_resources(self.parameters, self.issuer, [public_origin(node)])
        except OAuthError as error:
            error.data |= {"redirect": self.answer(error.fields), "place": redirects.place(self.redirect_uri)}
            raise


def public_origin(node: Node) -> str:
    if url := node.settings.public_url:
        return protocol.origin(url.scheme, url.host or "", url.port)
    return node.settings.local_url.removesuffix(":80")


def is_alias(node: Node, issuer: str) -> bool:
    """Whether it is the server's usual address under another name for loopback."""
    given, usual = urlsplit(issuer), urlsplit(public_origin(node))
    both_loopback = given.hostname in LOOPBACK_NAMES and usual.hostname in LOOPBACK_NAMES
    return both_loopback and given.hostname != usual.hostname and given.port == usual.port


def ticket_for(node: Node, issuer: str, query: str) -> str:
    if len(query) > QUERY_LIMIT:
        raise OAuthError(
            "invalid_request", f"The query may be at most {QUERY_LIMIT:,} characters. Shorten it."
        )
    return node.keys.signed("oauth ticket", f"{issuer} {query}".encode())


async def of_ticket(node: Node, ticket: str, page_origin: str | None, asker: str) -> Authorization:
    content = node.keys.content_of("oauth ticket", ticket)
    if content is None:
        raise OAuthError(
            "bad_ticket", "This address is incomplete. Start again from the app that sent you here."
        )
    issuer, _, query = content.decode().partition(" ")
    # Anyone can get a ticket under a Host of their own, and a client would take that `iss` as leave to send
    # them its code.
    if issuer not in (page_origin, public_origin(node)) and not is_alias(node, issuer):
        raise OAuthError(
            "other_issuer",
            "This sign-in was started at another address than this page's. Give the app this one.",
        )
    parameters = Parameters(query)
    client_id = parameters.required("client_id")
    if clients.has_document(client_id):
        return _answerable(issuer, await node.part(ClientDocuments).client(client_id, asker), parameters)
    return _answerable(issuer, clients.registered(node.keys, client_id), parameters)


def quick_refusal(node: Node, issuer: str, query: str) -> str | None:
    """Where to tell a program on the person's own computer of its mistake, with no need to sign in first.

    Anyone may register, so any other address is left for the person to follow or not.
    """
    try:
        parameters = Parameters(query)
        asked = _answerable(
            issuer, clients.registered(node.keys, parameters.required("client_id")), parameters
        )
        if redirects.destination(asked.redirect_uri) == "this_computer":
            asked.check(node)
    except OAuthError as error:
        return error.data.get("redirect")
    return None


def _answerable(issuer: str, client: Client, parameters: Parameters) -> Authorization:
    only = client.redirect_uris[0] if len(client.redirect_uris) == 1 else ""
    uri = parameters.optional("redirect_uri") or only
    if not redirects.is_listed(uri, client.redirect_uris):
        raise OAuthError(
            "unlisted_redirect",
            "The app asks to send you to an address that it has not listed. "
            "Remove this server from the app, and add it again.",
        )
    return Authorization(issuer, client, uri, parameters)
