"""Single tasks that a visitor finds on the board, each waiting for a person in its own way."""

from crewroom.cli.demo.features import Edit, Part

_STYLE = """\
:root {
  color-scheme: light dark;
  font-family: system-ui, sans-serif;
}

.amount {
  font-variant-numeric: tabular-nums;
  text-align: end;
}
"""
TO_ACCEPT = Part(
    key="dark",
    title="Follow the system's dark mode",
    description="Bills get split in dim restaurants.",
    criteria=["It needs no switch"],
    capability="frontend",
    edits=[Edit("web/style.css", _STYLE)],
    answer="The style sheet follows the system's light or dark setting, and lines amounts up.",
)

TO_ANSWER = Part(
    key="changes",
    title="Start a list of changes",
    description="One line for each thing that a user would notice.",
    criteria=["The newest comes first"],
    capability="research",
    edits=[Edit("CHANGES.md", "# Changes\n\n## 1.0\n\n- Keep a list of friends.\n- Split a bill.\n")],
    question="Shall I call what we have version 1.0? (I am scripted: any comment here lets me go on.)",
    answer="`CHANGES.md` lists what version 1.0 has.",
)
