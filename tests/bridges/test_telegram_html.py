from hypothesis import given, settings
from hypothesis import strategies as st

from crewroom.bridges import words
from crewroom.bridges.telegram_html import split
from tests.support.telegram import parse_html, shown_text, units


def shown(markdown):
    return [shown_text({"text": part, "parse_mode": "HTML"}) for part in split(markdown)]


def test_what_only_looks_like_markup_is_escaped():
    assert split("**From** Ann <ann@example.com> & a_b [1") == [
        "<b>From</b> Ann &lt;ann@example.com&gt; &amp; a_b [1"
    ]


def test_what_the_parser_would_drop_is_sent_as_it_was_written():
    for markdown in ("> " * 30 + "deep\n\nafter", "[key]: value"):
        assert shown(markdown) == [markdown]


def test_each_kind_of_markdown_has_its_place():
    markdown = (
        "# Plan `v2`\n\n1. **one** [site](https://example.com/?a=1&b=2)\n2. two\n   - ~~deep~~\n\n"
        "> said\n> > twice\n\n```py\nif a < b:\n    go()\n```\n\n| 名 | n |\n|-|-|\n| abc | 1 |\n\n[me](tg://user?id=1)"
    )
    assert split(markdown) == [
        '<b>Plan </b><code>v2</code>\n\n1. <b>one</b> <a href="https://example.com/?a=1&amp;b=2">site</a>\n'
        "2. two\n    • <s>deep</s>\n\n<blockquote>said\n\ntwice</blockquote>\n\n"
        '<pre><code class="language-py">if a &lt; b:\n    go()</code></pre>\n\n'
        "<pre>名  | n\nabc | 1</pre>\n\nme (tg://user?id=1)"
    ]


def test_a_reply_that_outgrows_a_message_only_once_formatted_is_split_in_order():
    markdown = "| a heading that is wide | n |\n|-|-|\n" + "".join(f"|x|{n}|\n" for n in range(400))
    assert units(markdown) < 4096

    parts = shown(markdown)

    assert len(parts) == 3
    assert [line.split()[-1] for part in parts for line in part.splitlines()] == ["n", *map(str, range(400))]


def test_length_is_counted_as_telegram_counts_it():
    assert [units(part) for part in shown("😀" * 2048)] == [4096]
    assert "".join(parts := shown("**" + "a😀" * 3000 + "a**")) == "a😀" * 3000 + "a"
    assert len(parts) == 3
    assert shown("&" * 4096) == ["&" * 4096]
    links = split(" ".join(f"[{n}](https://example.com/{n})" for n in range(250)))
    assert sum(part.count("<a ") for part in links) == 250
    assert all(map(parse_html, links))


MARKUP = [
    *"*_`~[]()<>&#|\\ \n😀中",
    *("**", "~~", "\n\n", "\n> ", "\n- ", "\n1. ", "\n# ", "\n```\n", "\n    ", "<b>", "&amp;", "\n---\n"),
    *("](https://example.com)", "![", "\n|a|b|\n|-|-|\n", "\n\n", "😀" * 900, "word " * 500),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*MARKUP, None, None, None]), max_size=60), st.sampled_from([1, 1, 8]))
def test_any_markdown_becomes_valid_parts_that_keep_every_word_in_order(pieces, times):
    pieces = [*pieces * times, None]
    marks = [f"w{place}w" for place, piece in enumerate(pieces) if piece is None]
    markdown = "".join(piece or f"\n\nw{place}w" for place, piece in enumerate(pieces))

    whole = "".join(shown(markdown))

    places = [whole.index(mark) for mark in marks]
    assert places == sorted(places)


@given(st.lists(st.sampled_from([*MARKUP[:-2], "a", "```"]), min_size=1, max_size=30).map("".join))
def test_others_text_in_a_bots_own_words_stays_as_it_is(text):
    assert shown(f"x {words.literal(text)} x")[0].split() == ["x", *text.split(), "x"]
    assert shown(words.fenced(f"x{text}x")) == [f"x{text}x"]
