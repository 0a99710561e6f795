"""What compiled code calls on a t-string. Shipped wheels hold such code, so the name must stay."""

from typing import Any


def as_written(template: Any, fields: dict[int, tuple[str, str]]) -> Any:
    """Return `template` with the user's own text for the fields that the compiler has rewritten.

    For the index of each, `fields` has what its `=` prints, if it had one, and its expression.
    """
    parts = []
    for index, field in enumerate(template.interpolations):
        label, expression = fields.get(index, ("", field.expression))
        parts.append(template.strings[index] + label)
        parts.append(type(field)(field.value, expression, field.conversion, field.format_spec))
    return type(template)(*parts, template.strings[-1])
