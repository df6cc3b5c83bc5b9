"""A count with its noun, for messages."""


def counted(count: int, noun: str, *, commas: bool = True) -> str:
    """Such as "1 task" or "1,200 tasks"."""
    return f"{count:{',' if commas else ''}} {noun}{'' if count == 1 else 's'}"
