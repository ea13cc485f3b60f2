"""Everything that is derived from the secret key, and the hashing of tokens."""

import base64
import hashlib
import hmac
import secrets

from cryptography.fernet import Fernet


class Keys:
    def __init__(self, secret_key: str) -> None:
        self._secret = secret_key.encode()
        self._cipher = Fernet(base64.urlsafe_b64encode(hmac.digest(self._secret, b"at rest", "sha256")))

    def seal(self, plain: bytes) -> bytes:
        return self._cipher.encrypt(plain)

    def unseal(self, sealed: bytes) -> bytes:
        return self._cipher.decrypt(sealed)

    def sign(self, purpose: str, subject: str = "") -> str:
        return hmac.new(self._secret, f"sign\n{purpose}\n{subject}".encode(), "sha256").hexdigest()

    def verify(self, signature: str, purpose: str, subject: str = "") -> bool:
        return hmac.compare_digest(signature.encode(), self.sign(purpose, subject).encode())

    def signed(self, purpose: str, content: bytes) -> str:
        """Safe in a URL. Anyone can read the content, and nobody can change it."""
        text = _url_safe(content)
        return f"{text}.{self.sign(purpose, text)}"

    def content_of(self, purpose: str, signed: str) -> bytes | None:
        text, _, signature = signed.partition(".")
        return base64.urlsafe_b64decode(text + "==") if self.verify(signature, purpose, text) else None

    def private_memory_key(self, workspace: str, handle: str) -> str:
        return self.sign("private memory", f"{workspace}/{handle}")

    @property
    def print(self) -> str:
        """By which a database or a backup knows its key."""
        return self.sign("installation")

    @property
    def operator_credential(self) -> str:
        """Proves that a command can read the home's secret key."""
        return self.sign("operator")

    @property
    def computer_credential(self) -> str:
        return self.sign("built-in computer")


def new_token(prefix: str) -> str:
    return f"{prefix}_{secrets.token_urlsafe(32)}"


def token_hash(token: str) -> bytes:
    """A token has 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).digest()


def pkce_challenge(verifier: str) -> str:
    """By the method S256 of RFC 7636."""
    return _url_safe(hashlib.sha256(verifier.encode()).digest())


def _url_safe(content: bytes) -> str:
    return base64.urlsafe_b64encode(content).decode().rstrip("=")
