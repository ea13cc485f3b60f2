"""The files with which an operator lets the server push to the phone apps."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

if TYPE_CHECKING:
    from joserfc.jwk import ECKey, RSAKey


class ServiceAccount(BaseModel):
    model_config = ConfigDict(defer_build=True)

    project_id: Annotated[str, StringConstraints(pattern=r"^[a-z0-9.:-]+$")]
    client_email: str
    private_key_id: str
    private_key: str = Field(repr=False)


def apns_key(file: Path) -> "ECKey":
    from joserfc.errors import JoseError
    from joserfc.jwk import ECKey

    content = _content(file)
    try:
        if (key := ECKey.import_key(content)).is_private and key.curve_name == "P-256":
            return key
    except (ValueError, TypeError, JoseError):
        pass
    raise ValueError("It must be the .p8 file of an APNs key, as Apple gives it")


def fcm_key(file: Path) -> tuple[ServiceAccount, "RSAKey"]:
    from joserfc.errors import JoseError
    from joserfc.jwk import RSAKey

    content = _content(file)
    try:
        account = ServiceAccount.model_validate_json(content)
        if (key := RSAKey.import_key(account.private_key)).is_private:
            return account, key
    except (ValueError, TypeError, JoseError):
        pass
    raise ValueError("It must be the JSON key of a service account, which google-services.json is not")


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        # The name is left out, since the key itself may have been put in its place.
        raise ValueError(f"It must name a file that can be read ({error.strerror})") from None
