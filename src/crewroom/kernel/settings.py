"""A node's settings. Each is also a `CREWROOM_*` variable."""

from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    AnyUrl,
    BeforeValidator,
    Field,
    HttpUrl,
    IPvAnyNetwork,
    UrlConstraints,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from crewroom.kernel import push_keys
from crewroom.kernel.sign_in_settings import SignInProvider
from crewroom.wire.addresses import LOOPBACK_NAMES


def _split(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Networks = Annotated[tuple[IPvAnyNetwork, ...], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CREWROOM_", env_ignore_empty=True)

    home: Path
    database_url: str
    secret_key: str = Field(min_length=32)
    host: str = "127.0.0.1"
    port: int = Field(default=7420, ge=1, le=65535)
    public_url: HttpUrl | None = None
    trusted_proxies: Networks = ()
    """Whose `X-Forwarded-For` is believed."""
    operator_networks: Networks = (ip_network("127.0.0.0/8"), ip_network("::1"))
    """From where the operator's credential works."""
    rate_limits: Literal["on", "off"] = "on"
    log_format: Literal["json", "text"] | None = None
    log_level: Literal["debug", "info", "warning", "error"] | None = None
    metrics_token: str = Field(default="", repr=False, pattern=r"^$|^[!-~]{16,}$")
    drain_notice_seconds: int | None = Field(default=None, ge=0, le=600)
    """How long a stopping node fails `/readyz` before it closes its port."""
    drain_seconds: int | None = Field(default=None, ge=0, le=3_600)
    """How long calls in flight then have."""
    upload_limit_mb: int = Field(default=100, ge=1)
    keep_events_days: int = Field(default=30, ge=0, le=36_500)
    keep_step_bodies_days: int = Field(default=365, ge=0, le=36_500)
    """For both, 0 is for good."""
    valkey_url: str = Field(default="", repr=False, pattern=r"^$|^(valkey|redis)s?://")
    """The doorbell between nodes, in place of PostgreSQL's."""
    s3_bucket: str = Field(default="", pattern=r"^[\w.-]*$")
    """Where files are kept, in place of the home."""
    s3_prefix: str = Field(default="", pattern=r"^([\w-][\w.-]*/?)*$")
    s3_region: str = Field(default="us-east-1", pattern=r"^[\w-]+$")
    s3_endpoint: HttpUrl | None = None
    s3_public_endpoint: HttpUrl | None = None
    """Where browsers reach the store, if that is another address."""
    s3_access_key_id: str = ""
    s3_secret_access_key: str = Field(default="", repr=False)
    s3_credentials: Literal["keys", "discover"] = "keys"
    s3_downloads: Literal["link", "relay"] = "link"
    """With `relay`, a file passes through the node, for a store that only nodes can reach."""
    smtp_port: int | None = Field(default=None, ge=1, le=65535)
    smtp_certificate: Path | None = None
    smtp_key: Path | None = None
    mail_limit_mb: int = Field(default=25, ge=1, le=100)
    mail_private_hosts: str = ""
    """Mail servers that members may connect to though they are not on the public internet."""
    built_in_computer: Literal["on", "off"] = "on"
    built_in_desktop: Literal["on", "off"] | None = None
    """Whether admins may turn on its desktop control. By default, if only this machine reaches us."""
    computer_max_turns: int = Field(default=6, ge=1, le=1_000)
    computer_start_gap_ms: int = Field(default=500, ge=0, le=60_000)
    pod_namespace: str | None = Field(default=None, pattern=r"^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$")
    pod_image: str | None = None
    pod_server_url: HttpUrl | None = None
    """Where pods reach the server. By default, where people do."""
    pod_limit: int = Field(default=20, ge=0)
    pod_idle_seconds: int = Field(default=900, ge=1, le=31_536_000)
    pod_cpus: float = Field(default=2, ge=0.1, le=1_000)
    pod_memory_mb: int = Field(default=2_048, ge=256)
    pod_storage_gb: int = Field(default=10, ge=1)
    pod_storage_class: str | None = None
    pod_runtime_class: str | None = None
    pod_pull_secret: str | None = None
    pod_api_url: HttpUrl = HttpUrl("https://kubernetes.default.svc")
    pod_account: Path = Path("/var/run/secrets/kubernetes.io/serviceaccount")
    mail_domain: str = Field(default="localhost", pattern=r"^[\w-]+(\.[\w-]+)*$")
    smtp_url: (
        Annotated[AnyUrl, UrlConstraints(allowed_schemes=["smtp", "smtps"], host_required=True)] | None
    ) = Field(default=None, repr=False)
    resend_api_key: str = Field(default="", repr=False)
    resend_url: HttpUrl = HttpUrl("https://api.resend.com")
    sign_in_providers: tuple[SignInProvider, ...] = ()
    """From `CREWROOM_OIDC_*` and `CREWROOM_GITHUB_*`."""
    telegram_api_url: HttpUrl = HttpUrl("https://api.telegram.org")
    qq_api_url: HttpUrl = HttpUrl("https://api.sgroup.qq.com")
    qq_token_url: HttpUrl = HttpUrl("https://bots.qq.com/app/getAppAccessToken")
    push_contact: str | None = Field(default=None, pattern=r"^(mailto:|https://)\S+$")
    """Whom a push service may contact about this server."""
    push_private_services: str = ""
    """The origins of push services that need not be public, with commas between them."""
    apns_key_id: str = Field(default="", pattern=r"^$|^[A-Z0-9]{10}$")
    apns_team_id: str = Field(default="", pattern=r"^$|^[A-Z0-9]{10}$")
    apns_topic: str = Field(default="", pattern=r"^[A-Za-z0-9.-]*$")
    """The iOS app's bundle id."""
    apns_key_file: Path | None = None
    apns_url: HttpUrl = HttpUrl("https://api.push.apple.com")
    fcm_key_file: Path | None = None
    fcm_url: HttpUrl = HttpUrl("https://fcm.googleapis.com")
    fcm_token_url: HttpUrl = HttpUrl("https://oauth2.googleapis.com/token")
    demo: bool = False
    """The agents run on a scripted model, and the web app says so."""

    @field_validator("apns_key_file")
    @classmethod
    def _whole_apns_key(cls, file: Path | None, others: ValidationInfo) -> Path | None:
        parts = [file, *map(others.data.get, ("apns_key_id", "apns_team_id", "apns_topic"))]
        if any(parts) and not all(parts):
            raise ValueError(
                "Set it together with CREWROOM_APNS_KEY_ID, CREWROOM_APNS_TEAM_ID and CREWROOM_APNS_TOPIC"
            )
        if file:
            push_keys.apns_key(file)
        return file

    @field_validator("fcm_key_file")
    @classmethod
    def _usable_fcm_key(cls, file: Path | None) -> Path | None:
        if file:
            push_keys.fcm_key(file)
        return file

    @property
    def s3_url(self) -> str:
        return str(self.s3_endpoint or f"https://s3.{self.s3_region}.amazonaws.com").rstrip("/")

    @property
    def s3_links_url(self) -> str | None:
        """Where signed links lead, if any are given."""
        if self.s3_bucket and self.s3_downloads == "link":
            return str(self.s3_public_endpoint or self.s3_url).rstrip("/")
        return None

    @property
    def has_pods(self) -> bool:
        return bool(self.pod_namespace and self.pod_image)

    @property
    def allows_built_in_desktop(self) -> bool:
        if self.built_in_desktop:
            return self.built_in_desktop == "on"
        return self.host in LOOPBACK_NAMES and not self.public_url

    @property
    def local_url(self) -> str:
        """Where programs on this machine reach the server."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @property
    def url(self) -> str:
        """Where people reach the server."""
        return str(self.public_url).rstrip("/") if self.public_url else self.local_url
