"""The library's model object for each API. Each vendor's package is imported only when it is needed."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, cast

from pydantic_ai import JsonSchemaTransformer
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from crewroom.models.connection import ANTHROPIC_VERSION, Connection, anthropic_root
from crewroom.models.providers import Api
from crewroom.models.tuning import Tuning

# Given some key, a vendor's client looks for none in the environment. `Connection` puts in the real one.
_PLACEHOLDER_KEY = "unset"
_USUAL_MAX_TOKENS = 16_384
_MOST_FITTED = 512
_FITTED: dict[tuple[type, str], tuple[ToolDefinition, ToolDefinition]] = {}


def settings(api: Api, tuning: Tuning, room: int | None) -> ModelSettings:
    # The library would explain, before the standing prompt, a kind of message that we never send.
    chosen: dict[str, object] = {"framing_announcement": "never"}
    effort = tuning.reasoning_effort
    thinks = api == "anthropic" and effort not in (None, "none")
    # Anthropic refuses a temperature while the model thinks.
    if tuning.temperature is not None and not thinks:
        chosen["temperature"] = tuning.temperature
    if effort and api == "anthropic":
        chosen["thinking"] = thinks and effort
    elif effort:
        # The library drops `thinking` for a model that it does not know, as most local ones are.
        chosen["openai_reasoning_effort"] = effort
    # Only this API must be told a length, which a small window may not have. The others take what is left.
    if api == "anthropic" and room and room < _USUAL_MAX_TOKENS and not thinks:
        chosen["max_tokens"] = room
    return cast(ModelSettings, chosen)


def model(connection: Connection, name: str) -> Model[Any]:
    """Slow the first time, so use a thread."""
    return (
        _anthropic(connection, name) if connection.endpoint.api == "anthropic" else _openai(connection, name)
    )


def _anthropic(connection: Connection, name: str) -> Model[Any]:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(
        base_url=anthropic_root(connection.endpoint),
        api_key=_PLACEHOLDER_KEY,
        # The library shapes a request for the version that it believes is sent.
        default_headers={"anthropic-version": ANTHROPIC_VERSION},
        http_client=connection,
        timeout=connection.timeout,
        max_retries=0,
    )
    # Marks on blocks, which proxies understand, rather than the top-level switch, which some refuse.
    caching = AnthropicModelSettings(anthropic_cache_instructions=True, anthropic_cache_messages=True)
    return _quick(AnthropicModel)(name, provider=AnthropicProvider(anthropic_client=client), settings=caching)


def _openai(connection: Connection, name: str) -> Model[Any]:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(
        base_url=connection.endpoint.base_url,
        api_key=_PLACEHOLDER_KEY,
        http_client=connection,
        timeout=connection.timeout,
        max_retries=0,
    )
    provider = OpenAIProvider(openai_client=client)
    if connection.endpoint.api == "openai-responses":
        _send_tools_as_they_are(client.responses)
        unstored = OpenAIResponsesModelSettings(openai_store=False)
        return _quick(OpenAIResponsesModel)(name, provider=provider, settings=unstored)
    _send_tools_as_they_are(client.chat.completions)
    # Some servers repeat the running totals in every chunk, so the last one counts, not their sum.
    last_usage_counts = OpenAIModelProfile(openai_chat_streaming_repeats_usage_totals=True)
    return _quick(OpenAIChatModel)(name, provider=provider, profile=last_usage_counts)


def _send_tools_as_they_are(resource: Any) -> None:
    """The client walks each typed argument, which for sixty tools takes milliseconds and changes nothing."""
    create = resource.create

    def create_quickly(**arguments: Any) -> Any:
        if isinstance(arguments.get("tools"), list):
            arguments["extra_body"] = {**(arguments.get("extra_body") or {}), "tools": arguments.pop("tools")}
        return create(**arguments)

    resource.create = create_quickly


@cache
def _quick(kind: type) -> Callable[..., Model[Any]]:
    """The library fits every tool's schema to the API on each call, which takes milliseconds."""
    return type(kind.__name__, (kind,), {"customize_request_parameters": _fit_tools})


def _fit_tools(model: Model[Any], parameters: ModelRequestParameters) -> ModelRequestParameters:
    if not (transformer := model.profile.get("json_schema_transformer")):
        return parameters
    return replace(parameters, function_tools=[_fit(transformer, tool) for tool in parameters.function_tools])


def _fit(transformer: type[JsonSchemaTransformer], tool: ToolDefinition) -> ToolDefinition:
    if (known := _FITTED.get((transformer, tool.name))) and known[0] == tool:
        return known[1]
    if len(_FITTED) >= _MOST_FITTED:
        _FITTED.clear()
    schema = transformer(tool.parameters_json_schema, strict=False).walk()
    _FITTED[transformer, tool.name] = tool, (fitted := replace(tool, parameters_json_schema=schema))
    return fitted
