"""Turns flags and `CREWROOM_*` variables into settings, or into a sentence about the one that is wrong."""

import os
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from crewroom.cli.terminal import Problem
from crewroom.kernel.sign_in_settings import SignInProvider, WrongSetting, providers_in

_FLAGS = {"port", "smtp_port", "host", "public_url", "no_browser"}

AnySettings = TypeVar("AnySettings", bound=BaseSettings)


class Launch(BaseSettings):
    """What `up` needs to know before there is a server to set."""

    model_config = SettingsConfigDict(env_prefix="CREWROOM_", env_ignore_empty=True)

    database_url: str = ""
    secret_key: str = ""
    no_browser: bool = False


def sign_in_providers() -> tuple[SignInProvider, ...]:
    try:
        return providers_in(os.environ)
    except WrongSetting as wrong:
        raise Problem(str(wrong)) from None


def checked(kind: type[AnySettings], **flags: Any) -> AnySettings:
    """A flag that is None was not given, and leaves the setting to its variable."""
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        return kind(**given)
    except ValidationError as error:
        # The value is left out, since it may be a secret.
        wrong = error.errors(include_input=False)[0]
        name = str(wrong["loc"][0])
        source = (
            f"--{name.replace('_', '-')}" if name in _FLAGS & given.keys() else f"CREWROOM_{name.upper()}"
        )
        rule = wrong["msg"].removeprefix("Value error, ").rstrip(".")
        raise Problem(f"{source} is not usable. {rule}.") from None
