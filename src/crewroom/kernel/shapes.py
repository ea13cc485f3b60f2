"""The bases of every verb's input and output, and the field types that they share."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, field_validator

from crewroom.wire.text import UNSTORABLE


class Input(BaseModel):
    """Unknown fields are refused, so that a typing mistake is not silently ignored."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)

    @field_validator("*")
    @classmethod
    def _storable(cls, value: Any) -> Any:
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, str) and UNSTORABLE.search(item):
                raise ValueError("holds a NUL or a broken Unicode character, which cannot be stored")
        return value

    def given(self, field: str) -> bool:
        """Tells an explicit null, which clears a value, from a field that was left out."""
        return field in self.model_fields_set


class Output(BaseModel):
    # There are hundreds of shapes, and a process should pay in memory only for those that it uses.
    model_config = ConfigDict(
        use_attribute_docstrings=True, json_schema_serialization_defaults_required=True, defer_build=True
    )


class Nothing(Input):
    pass


class Done(Output):
    done: bool = True


class Pictured(Output):
    screenshot: str | None
    """A file's id. An agent is shown the picture itself."""
    text: str


def _one_line(text: str) -> str:
    return " ".join(text.split())


Id = Annotated[str, StringConstraints(min_length=1, max_length=200)]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80), AfterValidator(_one_line)
]
Line = Annotated[str, StringConstraints(max_length=300), AfterValidator(_one_line)]
Position = Annotated[int, Field(ge=0, lt=2**63)]
