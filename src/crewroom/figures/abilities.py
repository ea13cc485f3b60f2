"""What a model can be asked to do, judged by its bones and expressions."""

from collections.abc import Sequence

from asyncpg import Record

MOST_OFFERED_EXPRESSIONS = 100

# Each needs one of these beyond the bones that every model has. The web app has their movements.
GESTURES: dict[str, set[str]] = {
    "talk": {"aa", "ih", "ou", "ee", "oh", "jaw"},
    "nod": set(),
    "shake": set(),
    "greet": set(),
    "wave": set(),
    "shrug": {"leftShoulder", "rightShoulder"},
    "bow": set(),
    "clap": set(),
    "celebrate": set(),
    "sad": set(),
}

# Speech and idle life move these by themselves.
_AUTOMATIC = {"aa", "ih", "ou", "ee", "oh", "blink", "lookUp", "lookDown", "lookLeft", "lookRight"}


def motions_of(model: Record, imported: Sequence[Record]) -> list[str]:
    """An imported motion is played with the parts that the model has, so one part in common is enough."""
    bones, expressions = set(model["bones"]), set(model["expressions"])
    return [
        *(name for name, needs in GESTURES.items() if not needs or needs & (bones | expressions)),
        *(
            motion["name"]
            for motion in imported
            if bones.intersection(motion["bones"]) or expressions.intersection(motion["expressions"])
        ),
    ]


def expressions_of(model: Record) -> list[str]:
    return [name for name in model["expressions"] if name not in _AUTOMATIC][:MOST_OFFERED_EXPRESSIONS]
