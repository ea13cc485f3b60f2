"""The vendors' real engines, as pinned in tests/engines, with a scratch home and a scripted model."""

import json
import os
import shutil
from pathlib import Path

PINNED = Path(__file__).parents[1] / "engines" / "node_modules" / ".bin"
KEY = "dummy-key"

# Real names, because an engine offers its tools differently to different models.
MODELS = {"claude": "claude-sonnet-4-6", "codex": "gpt-5.5"}
CODE_MODE_MODEL = "gpt-6.1-sol"
ACP_MODELS = {"gemini": "gemini-2.5-pro", "opencode": "scripted/large"}

CODEX_CONFIG = """\
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ plugins = false, apps = false }}

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
"""


def vendor_environment(home, model_url):
    """A daemon's whole environment, built from nothing, in which both engines are signed in."""
    home = Path(home)
    for folder in (".codex", ".claude"):
        (home / folder).mkdir(parents=True, exist_ok=True)
    (home / ".codex" / "config.toml").write_text(CODEX_CONFIG.format(url=model_url))
    return _with_programs(home, *MODELS) | {
        "ANTHROPIC_BASE_URL": model_url,
        "ANTHROPIC_API_KEY": KEY,
        "CLAUDE_CODE_MAX_RETRIES": "0",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
        "SCRIPTED_KEY": KEY,
    }


def acp_environment(home, model_url):
    """Likewise for Gemini CLI and OpenCode. A request for any other host ends up in the model's `strays`."""
    home = Path(home)
    gemini = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "maxAttempts": 1},
    }
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{model_url}/v1", "apiKey": "{env:SCRIPTED_KEY}"},
        "models": {"default": {}, "large": {"modalities": {"input": ["text", "image"], "output": ["text"]}}},
    }
    opencode = {
        "$schema": "https://opencode.ai/config.json",
        "model": "scripted/default",
        "enabled_providers": ["scripted"],
        "provider": {"scripted": provider},
    }
    # With its plugin library on record as installed, OpenCode does not ask npm for it.
    installed = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
    for folder in (".gemini", ".config/opencode/node_modules"):
        (home / folder).mkdir(parents=True, exist_ok=True)
    (home / ".gemini/settings.json").write_text(json.dumps(gemini))
    (home / ".config/opencode/opencode.json").write_text(json.dumps(opencode))
    (home / ".config/opencode/package-lock.json").write_text(json.dumps(installed))
    return _with_programs(home, *ACP_MODELS) | {
        "HTTP_PROXY": model_url,
        "HTTPS_PROXY": model_url,
        "NO_PROXY": "127.0.0.1",
        "GOOGLE_GEMINI_BASE_URL": model_url,
        "GEMINI_API_KEY": KEY,
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
        "SCRIPTED_KEY": KEY,
    }


def _with_programs(home, *engines):
    for folder in ("tmp", "bin"):
        (home / folder).mkdir(parents=True, exist_ok=True)
    # Links, since Node's own folder may hold somebody's real engines.
    for program in (Path(shutil.which("node")), *(PINNED / engine for engine in engines)):
        assert program.exists(), "Run `npm ci` in tests/engines, as bin/test does."
        if not (home / "bin" / program.name).exists():
            (home / "bin" / program.name).symlink_to(program)
    path = os.pathsep.join([str(home / "bin"), "/usr/bin", "/bin"])
    return {"HOME": str(home), "TMPDIR": str(home / "tmp"), "PATH": path}


def sign_out(environment):
    """Both engines lose their keys, and still know no address but the scripted model's."""
    config = Path(environment["HOME"]) / ".codex" / "config.toml"
    config.write_text(config.read_text().replace('env_key = "SCRIPTED_KEY"', "requires_openai_auth = true"))
    return {name: value for name, value in environment.items() if value != KEY}
