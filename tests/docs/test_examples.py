"""Every fenced block of the manual is run as it is written, or else checked as far as it can be."""

import ast
import json
import re
import subprocess

import jsonschema
import pytest
import yaml

from crewroom.kernel.settings import Settings
from crewroom.kernel.sign_in_settings import providers_in
from crewroom.notifications.views import Looking
from crewroom.server.registry import VERBS
from tests.docs.everyday import EVERYDAY
from tests.docs.lengthy import LENGTHY
from tests.docs.not_run import NOT_RUN
from tests.docs.reader import Reader, data
from tests.support.crew import SECRET_KEY
from tests.support.installs import CHECKOUT
from tests.support.manual import CHINESE, ENGLISH, page, pages
from tests.support.manual_commands import command_lines, parser_of

BLOCKS = [block for each in pages() for block in each.blocks]
PARSERS = {"json": json.loads, "yaml": yaml.safe_load, "python": ast.parse}


def test_each_block_is_run_or_says_why_not():
    run = [block for example in EVERYDAY + LENGTHY for block in example.blocks]
    followed = [page(name).block(words) for name in (ENGLISH, CHINESE) for words in ("bin/start", ".whl")]
    excused = [page(f"docs/{name}").block(words) for listed in NOT_RUN.values() for name, words in listed]
    assert sorted(map(str, run + followed + excused)) == sorted(map(str, BLOCKS))


async def test_the_everyday_examples_work_one_after_another(tmp_path, subtests):
    async with Reader.arriving(tmp_path) as reader:
        await reader.start()
        await reader.hire()
        for example in EVERYDAY:
            with subtests.test(str(example)):
                await example.run(reader, *example.blocks)


@pytest.mark.full
@pytest.mark.timeout(900)
@pytest.mark.parametrize("example", LENGTHY, ids=str)
async def test_a_lengthy_example_works(tmp_path, example):
    async with Reader.arriving(tmp_path) as reader:
        await example.run(reader, *example.blocks)


def test_each_block_parses_and_so_do_its_commands():
    for block in BLOCKS:
        if block.language in PARSERS:
            PARSERS[block.language](block.text)
        elif block.language == "sh":
            subprocess.run(["sh", "-n"], input=block.text, text=True, check=True)
            for words in command_lines(block.text):
                parser, rest = parser_of(words)
                parser.parse_args([word for word in rest if word != "--help"])
            for path in re.findall(r"(?<![\w/.])(?<!exec )(?:bin|deploy|packaging)/[\w./-]+", block.text):
                assert (CHECKOUT / path).exists(), f"{block}: {path}"


def test_the_server_accepts_the_settings_that_are_exported(monkeypatch):
    providers = []
    for block in BLOCKS:
        exports = " ".join(re.findall(r"(?m)^export ([^#$\n]*)(?:#|$)", block.text))
        variables = dict(re.findall(r"(CREWROOM_\w+)=(\S+)", exports))
        with monkeypatch.context() as environment:
            for name, value in variables.items():
                environment.setenv(name, value)
            Settings(home="home", database_url="postgresql://", secret_key=SECRET_KEY)
        providers += [provider.id for provider in providers_in(variables)]
    assert sorted(providers) == ["github", "google", "keycloak"]


def test_the_charts_schema_accepts_the_values():
    chart = CHECKOUT / "deploy/helm"
    given = yaml.safe_load(page("docs/deploy.md").block("# values.yaml").text)
    values = merged(yaml.safe_load((chart / "values.yaml").read_text()), given)
    jsonschema.validate(values, json.loads((chart / "values.schema.json").read_text()))


def merged(default, given):
    if not (isinstance(default, dict) and isinstance(given, dict)):
        return given
    return default | {key: merged(default.get(key), value) for key, value in given.items()}


def test_what_a_client_sends_is_valid():
    action = data(page("docs/needs-me.md").block("request_continue"))
    VERBS[action["verb"]].input.model_validate(action["args"])
    Looking.model_validate(data(page("docs/notifications.md").block('"looking"')))
