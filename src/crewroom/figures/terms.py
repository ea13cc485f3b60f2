"""A model's authors and licence, from either version's metadata."""

from typing import Any, TypeVar

from crewroom.figures.shapes import FigureTerms
from crewroom.wire.text import storable

Meaning = TypeVar("Meaning")

_MOST_AUTHORS = 20
_ALLOWED = {"Allow": True, "Disallow": False}


def text(value: Any, most: int = 300) -> str:
    if not isinstance(value, str):
        return ""
    return storable(value if len(value) <= most else f"{value[: most - 1]}…").strip()


def _texts(*values: Any, most: int) -> list[str]:
    return [*dict.fromkeys(filter(None, (text(value, most) for value in values)))]


def _meant(value: Any, meanings: dict[str, Meaning]) -> Meaning | None:
    return meanings.get(text(value))


def of_version_0(meta: dict[str, Any]) -> FigureTerms:
    """`Ussage` is how the specification spells it."""
    return FigureTerms(
        title=text(meta.get("title")),
        authors=_texts(meta.get("author"), most=300),
        copyright="",
        contact=text(meta.get("contactInformation")),
        licence=text(meta.get("licenseName")),
        other_terms=_texts(meta.get("otherLicenseUrl"), meta.get("otherPermissionUrl"), most=4_000),
        performers=_meant(
            meta.get("allowedUserName"),
            {"OnlyAuthor": "author", "ExplicitlyLicensedPerson": "licensed", "Everyone": "everyone"},
        ),
        commercial=_meant(meta.get("commercialUssageName"), {"Allow": "yes", "Disallow": "no"}),
        violent=_meant(meta.get("violentUssageName"), _ALLOWED),
        sexual=_meant(meta.get("sexualUssageName"), _ALLOWED),
    )


def of_version_1(meta: dict[str, Any]) -> FigureTerms:
    """What it leaves out is, by the specification, not allowed."""
    authors = meta.get("authors")
    return FigureTerms(
        title=text(meta.get("name")),
        authors=_texts(*authors[:_MOST_AUTHORS], most=300) if isinstance(authors, list) else [],
        copyright=text(meta.get("copyrightInformation")),
        contact=text(meta.get("contactInformation")),
        licence=text(meta.get("licenseUrl")),
        other_terms=_texts(meta.get("otherLicenseUrl"), meta.get("thirdPartyLicenses"), most=4_000),
        performers=_meant(
            meta.get("avatarPermission", "onlyAuthor"),
            {"onlyAuthor": "author", "onlySeparatelyLicensedPerson": "licensed", "everyone": "everyone"},
        ),
        commercial=_meant(
            meta.get("commercialUsage", "personalNonProfit"),
            {"personalNonProfit": "no", "personalProfit": "individuals", "corporation": "yes"},
        ),
        credit_required=meta.get("creditNotation") != "unnecessary",
        redistribution=meta.get("allowRedistribution") is True,
        modification=_meant(
            meta.get("modification", "prohibited"),
            {"prohibited": "no", "allowModification": "unshared", "allowModificationRedistribution": "yes"},
        ),
        violent=meta.get("allowExcessivelyViolentUsage") is True,
        sexual=meta.get("allowExcessivelySexualUsage") is True,
        political=meta.get("allowPoliticalOrReligiousUsage") is True,
        antisocial=meta.get("allowAntisocialOrHateUsage") is True,
    )
