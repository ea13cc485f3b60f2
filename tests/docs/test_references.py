"""What the manual points to and names is there, and it leaves out no command or setting."""

import json
import re
from functools import cache

from crewroom.cli.launch import Launch
from crewroom.kernel.settings import Settings
from crewroom.server.registry import EVENT_TYPES, VERBS
from tests.support.installs import CHECKOUT, run
from tests.support.manual import CHINESE, ENGLISH, page, pages
from tests.support.manual_commands import command_lines, own_commands, parser_of, spelled_out

# Only code sets these.
NO_VARIABLE = {"demo", "sign_in_providers"}
# Other programs' names, and placeholders.
NOT_OURS = {"pg_dump", "pg_upgrade", "private_key_jwt", "service_verb", "docs/develop/api-v2/"}
NO_COMMAND = {"SERVICE", "encrypted"}


@cache
def source(*folders):
    names = run("git", "ls-files", "-z", *folders).split("\0")
    kinds = (".py", ".sql", ".ts", ".tsx", ".js", ".mjs", ".yaml", ".toml", ".tpl")
    return "\n".join((CHECKOUT / name).read_text("utf-8") for name in names if name.endswith(kinds))


@cache
def words_of_the_product():
    return set(re.findall(r"\w+", source("src", "deploy", "packaging", "bench", "bin")))


def spans(pattern):
    found = ((each, re.fullmatch(pattern, span)) for each in pages() for span in each.spans)
    return [(each.name, match) for each, match in found if match]


def variables():
    fields = {*Settings.model_fields, *Launch.model_fields} - NO_VARIABLE
    return {f"CREWROOM_{name.upper()}" for name in fields}


def test_links_lead_to_a_file_and_a_heading():
    broken = []
    for each in pages():
        for link in (link for link in each.links if "://" not in link):
            path, _, anchor = link.partition("#")
            target = (each.path.parent / path).resolve() if path else each.path
            if not target.exists() or (anchor and anchor not in page(target.relative_to(CHECKOUT)).anchors):
                broken.append(f"{each.name}: {link}")
    assert not broken, "\n".join(broken)


def test_the_index_has_every_page():
    listed = {f"docs/{link}" for link in page("docs/README.md").links}
    assert {each.name for each in pages()} - listed == {ENGLISH, CHINESE, "docs/README.md"}


def test_the_two_readmes_have_the_same_commands_and_links():
    def essence(name):
        readme = page(name)
        return (
            [re.sub(r" +#.*", "", block.text) for block in readme.blocks],
            [span for span in readme.spans if not span.startswith("@")],
            [link.replace(".zh.", ".") for link in readme.links if link not in (ENGLISH, CHINESE)],
        )

    assert essence(CHINESE) == essence(ENGLISH)


def test_the_readmes_steps_use_the_apps_own_words_in_each_language():
    strings = source("web/src/*trings.ts")
    for english, chinese in zip(page(ENGLISH).steps, page(CHINESE).steps, strict=True):
        if english != "general" and not english.startswith("@"):
            keys = [set(re.findall(rf'(\w+): "{name}",', strings)) for name in (english, chinese)]
            assert keys[0] & keys[1], (english, chinese)


def test_the_verbs_tools_fields_and_codes_that_it_names_exist():
    words = {word.lower() for word in words_of_the_product()}
    metrics = set(re.findall(r'"(?:crewroom_)?(\w+)"', source("src/crewroom/server/metrics.py")))
    known = words | metrics | {name + end for name in metrics for end in ("_total", "_seconds")} | NOT_OURS
    unknown = [
        f"{name}: {match[1]}" for name, match in spans(r"([a-z]+(?:_[a-z]+)+)( .*)?") if match[1] not in known
    ]
    for name, match in spans(r"(\w+) \{(.*)\}"):
        if verb := VERBS.get(match[1]):
            fields = set(re.findall(r"\w+", match[2])) - set(verb.parameters["properties"])
            unknown += [f"{name}: {field} of {verb.name}" for field in fields]
    assert not unknown, "\n".join(unknown)


def test_the_events_that_it_names_exist():
    subjects = "|".join({name.partition(".")[0] for name in EVENT_TYPES})
    named = spans(rf"({subjects})\.(?!py|md|ts|json)[a-z_]*(ed|ing|delta|load)")
    assert len(named) > 50
    assert [match[0] for _, match in named if json.dumps(match[0]) not in source("src")] == []


def test_the_files_that_it_names_exist():
    named = spans(r"(bin|deploy|docs|mobile|packaging|requirements|src/crewroom|tests|web)/[\w./-]*")
    paths = {match[0] for _, match in named} - NOT_OURS
    assert {
        path for path in paths if not any((top / path).exists() for top in (CHECKOUT, CHECKOUT / "tests"))
    } == set()


def test_the_settings_that_it_names_exist():
    real = variables() | words_of_the_product()
    provider = r"CREWROOM_(OIDC_[A-Z]+|GITHUB)_(ISSUER|URL|CLIENT_ID|CLIENT_SECRET|LABEL|JOIN|JOIN_DOMAINS)"
    unknown = [
        f"{each.name}: {name}"
        for each in pages()
        for name in set(re.findall(r"CREWROOM_[A-Z0-9_]+", each.text)) - real
        if not re.fullmatch(provider, name)
        and not (name.endswith("_") and any(word.startswith(name) for word in real))
    ]
    assert not unknown, "\n".join(unknown)


def test_every_setting_is_documented():
    documented = set()
    for each in pages():
        documented |= set(re.findall(r"CREWROOM_[A-Z0-9_]+", each.text))
        # A table may name the common beginning once, in its header.
        for beginning in (span[:-1] for span in each.spans if re.fullmatch(r"CREWROOM_\w+_…", span)):
            documented |= {beginning + span for span in each.spans}
    read = re.findall(r"""(?:environ|environment|env)(?:\.get\(|\[)"(CREWROOM_\w+)""", source("src"))
    assert (variables() | set(read)) - documented == set()


def test_the_commands_and_flags_in_its_sentences_exist():
    unknown = []
    for name, match in spans(r".*crewroom .*"):
        for words in (each for line in command_lines(match[0]) for each in spelled_out(line)):
            if words[0] not in NO_COMMAND:
                parser, rest = parser_of(words)
                flags = set(re.findall(r"--[a-z-]+", " ".join(rest))) - set(parser._option_string_actions)
                unknown += [f"{name}: {parser.prog} {flag}" for flag in flags]
    assert not unknown, "\n".join(unknown)


def test_every_command_and_service_is_listed():
    lines = [line for span in page("docs/cli.md").spans for line in command_lines(span)]
    listed = {
        parser_of(words)[0].prog for line in lines if line[0] not in NO_COMMAND for words in spelled_out(line)
    }
    assert set(own_commands()) - listed == set()
    assert {name.partition("_")[0] for name in VERBS} - set(page("docs/api.md").spans) == set()
