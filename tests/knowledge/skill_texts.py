"""The text of a SKILL.md."""


def text(name="greet", description="Use when: greeting a #1 customer", body="Run scripts/greet.", more=""):
    return f"---\nname: {name}\ndescription: {description}\n{more}---\n\n{body}\n"
