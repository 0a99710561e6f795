"""Names such as `FishList` and `Fishes`, which say that a class is a collection, and of what."""

_ENDINGS = "queryset", "dataset", "list", "set", "collection", "group", "container", "sequence"


def singular(name: str) -> str:
    """Return `name` without its plural ending, if it has one."""
    lower = name.lower()
    if lower.endswith(("ss", "us")):  # As in `Address` and `Status`.
        return name
    for ending in *_ENDINGS, "es", "s":
        if lower.endswith(ending):
            return name[: -len(ending)]
    return name


def is_plural(name: str) -> bool:
    return singular(name) != name
