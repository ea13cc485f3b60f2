"""Signs mail, and publishes the keys on a DNS server on loopback, the only one that the node asks."""

import asyncio
import base64
from functools import cache

import dkim
import dns.asyncresolver
import dns.message
import dns.rcode
import dns.rrset
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from crewroom.mail.incoming.signatures import KeyFinder


@cache
def _key():
    return rsa.generate_private_key(65537, 2048)


def signed(raw, domain="example.com", selector="one", **options):
    pem = _key().private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
    options.setdefault("canonicalize", (b"relaxed", b"relaxed"))
    return dkim.sign(raw, selector.encode(), domain.encode(), pem, **options) + raw


class _Dns(asyncio.DatagramProtocol):
    """Every domain has the key `one`. For the selector `silent` no answer comes."""

    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, data, address):
        question = dns.message.from_wire(data)
        name, answer = question.question[0].name, dns.message.make_response(question)
        if name[0] == b"silent":
            return
        if name[:2] == (b"one", b"_domainkey"):
            public = _key().public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
            text = f"v=DKIM1; k=rsa; p={base64.b64encode(public).decode()}"
            answer.answer.append(dns.rrset.from_text(name, 60, "IN", "TXT", f'"{text[:250]}" "{text[250:]}"'))
        else:
            answer.set_rcode(dns.rcode.NXDOMAIN)
        self.transport.sendto(answer.to_wire(), address)


async def publish_keys(crew):
    """Call it before any signed mail is sent, and again after a restart."""
    loop = asyncio.get_running_loop()
    transport, _ = await loop.create_datagram_endpoint(_Dns, local_addr=("127.0.0.1", 0))
    crew.extras.callback(transport.close)
    finder = crew.node.part(KeyFinder)
    finder.resolver = dns.asyncresolver.Resolver(configure=False)
    finder.resolver.port = transport.get_extra_info("sockname")[1]
    finder.resolver.nameservers = ["127.0.0.1"]
    return finder
