"""A backup under a passphrase: AES-256-GCM in numbered chunks, as `docs/backup.md` describes."""

import hashlib
import hmac
import os
import secrets
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from getpass import getpass
from itertools import count
from typing import IO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from crewroom.cli.operator.archive import Damaged, Read, Write
from crewroom.cli.terminal import Problem

VARIABLE = "CREWROOM_BACKUP_PASSPHRASE"

_OPENING = b"crewroom encrypted backup "
_VERSION = b"1\n"
_CHUNK, _TAG, _SALT = 2**20, 16, 16
_SHORTEST = 12


def new_passphrase() -> str:
    chosen = passphrase()
    if len(chosen) < _SHORTEST:
        raise Problem(f"The passphrase is too short. Use {_SHORTEST} characters or more.")
    if not os.environ.get(VARIABLE) and getpass("Again: ") != chosen:
        raise Problem("The two passphrases differ. Try again.")
    return chosen


def passphrase() -> str:
    if given := os.environ.get(VARIABLE):
        return given
    if not sys.stdin.isatty():
        raise Problem(f"This needs the backup's passphrase. Set {VARIABLE}, or run it in a terminal.")
    return getpass("Passphrase: ")


def _derived(phrase: str, salt: bytes) -> tuple[AESGCM, bytes]:
    """The cipher, and a check that tells a wrong passphrase from damage."""
    typed = unicodedata.normalize("NFC", phrase).encode(errors="surrogateescape")
    both = hashlib.scrypt(typed, salt=salt, n=2**17, r=8, p=1, maxmem=2**28, dklen=32 + _TAG)
    return AESGCM(both[:32]), both[32:]


def _nonce(number: int, chunk_size: int) -> bytes:
    return number.to_bytes(11, "big") + bytes([chunk_size < _CHUNK])


@contextmanager
def encrypting(write: Write, phrase: str) -> Iterator[Write]:
    salt, numbers, waiting = secrets.token_bytes(_SALT), count(), bytearray()
    cipher, check = _derived(phrase, salt)

    def put_out() -> None:
        chunk = bytes(waiting[:_CHUNK])
        del waiting[:_CHUNK]
        write(cipher.encrypt(_nonce(next(numbers), len(chunk)), chunk, None))

    def take(content: bytes) -> None:
        waiting.extend(content)
        while len(waiting) >= _CHUNK:
            put_out()

    write(_OPENING + _VERSION + salt + check)
    yield take
    put_out()


def plain(file: IO[bytes], phrase: Callable[[], str]) -> Read:
    """Reads from the start, and decrypts if there is need."""
    file.seek(0)
    if file.read(len(_OPENING)) != _OPENING:
        file.seek(0)
        return file.read
    version, salt, expected = file.read(len(_VERSION)), file.read(_SALT), file.read(_TAG)
    if len(expected) < _TAG:
        raise Damaged("it is cut short")
    if version != _VERSION:
        raise Problem("A newer Crewroom encrypted this backup. Upgrade this one to open it.")
    cipher, check = _derived(phrase(), salt)
    if not hmac.compare_digest(check, expected):
        raise Problem("That is not this backup's passphrase. Try again with the one that it was made with.")
    chunks, waiting = _decrypted(file, cipher), bytearray()

    def read(size: int) -> bytes:
        while len(waiting) < size and (chunk := next(chunks, None)) is not None:
            waiting.extend(chunk)
        wanted = bytes(waiting[:size])
        del waiting[:size]
        return wanted

    return read


def _decrypted(file: IO[bytes], cipher: AESGCM) -> Iterator[bytes]:
    for number in count():
        sealed = file.read(_CHUNK + _TAG)
        try:
            yield cipher.decrypt(_nonce(number, len(sealed) - _TAG), sealed, None)
        except InvalidTag:
            raise Damaged("a part of it is missing or does not decrypt") from None
        if len(sealed) < _CHUNK + _TAG:
            return
