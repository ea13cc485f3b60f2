"""Where all the ways in meet: a raw mail is read, authenticated and taken in."""

from dataclasses import replace

from crewroom.kernel.calls import Node
from crewroom.kernel.refusals import Refusal
from crewroom.mail import intake
from crewroom.mail.incoming import vouching
from crewroom.mail.incoming.threads import Threads
from crewroom.mail.mailboxes import Recipient


def size_limit(node: Node) -> int:
    return node.settings.mail_limit_mb * 2**20


async def deliver(
    node: Node,
    raw: bytes,
    recipients: dict[str, Recipient],
    *,
    envelope_sender: str | None = None,
    authserv_id: str = "",
) -> None:
    """To each recipient, by the address at which it was reached. One's refusal keeps it from no other."""
    from crewroom.mail.incoming import reading

    letter, headers = await node.part(Threads).read(reading.read, raw, envelope_sender)
    proven: set[str] = set()
    if vouching.is_vouched_for(headers, authserv_id):
        proven = set(recipients)
    elif headers.all("dkim-signature"):
        from crewroom.mail.incoming import signatures

        proven = await signatures.proven_for(node, raw, headers, set(recipients))
    refusals = []
    for recipient in dict.fromkeys(recipients.values()):
        authenticated = any(recipients[address] == recipient for address in proven)
        try:
            await intake.take_in(node, recipient, replace(letter, authenticated=authenticated))
        except Refusal as refusal:
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
