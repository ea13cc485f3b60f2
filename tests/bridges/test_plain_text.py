import pytest
from hypothesis import given
from hypothesis import strategies as st

from crewroom.bridges.plain_text import in_parts, plain


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("**From** Ann <ann@example.com> & a_b [1", "From Ann ann@example.com & a_b [1"),
        ("# Plan\n\n3. one\n   - inner\n4. ~~two~~", "Plan\n\n3. one\n  • inner\n4. ~~two~~"),
        ("```sh\n  rm -r *a* <b>\n```", "  rm -r *a* <b>"),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "a | b\n1 | 2"),
        ("> one\n> two\n\n[docs](https://example.com)", "> one\n> two\n\ndocs (https://example.com)"),
    ],
)
def test_markdown_reads_well_with_no_markup(markdown, text):
    assert plain(markdown) == text


@pytest.mark.parametrize("piece", ["> ", "- ", "*a _", "[", "**a ", "![", "~~a "])
def test_deep_nesting_loses_no_text(piece):
    assert "end" in plain(piece * 1500 + "end" + piece.strip()[::-1] * 1500)


@pytest.mark.parametrize(
    "markdown",
    [
        "[" * 5_000 + "[a](https://example.com)",
        "|a" * 250 + "\n" + "|-" * 250 + "\na" * 250,
        f"[a]: https://example.com/{'a' * 2_000}\n\n" + "[a]" * 900,
    ],
    ids=["brackets", "table", "references"],
)
def test_what_would_be_slow_to_read_or_would_swell_stays_as_it_was_written(markdown):
    assert plain(markdown) == markdown


@given(st.text("ab 。\n", max_size=200), st.integers(2, 30))
def test_parts_fit_and_keep_every_word(text, most):
    parts = in_parts(text, most)
    assert all(part.strip() and len(part) <= most for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())
