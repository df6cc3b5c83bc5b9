"""Measures of a fused pack that use nothing but its tasks and its tools' results."""


def leaves(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    elif isinstance(value, str):
        yield value
        yield value.partition("T")[0] if value[4:5] == "-" else value  # the day of a moment
    elif not isinstance(value, bool | None):
        yield float(value)


def carries_a_value(pack, task):
    """Whether a write takes a value that only another service has shown, and the user has not."""
    episode, shown, carried = pack.start(task), {}, False
    for call in task.solution:
        service = call["name"].partition("__")[0]
        for value in leaves(call["arguments"]) if not episode.read_only(call["name"]) else ():
            sources = {name for name, values in shown.items() if value in values}
            text = value if isinstance(value, str) else f"{value:,.2f}".removesuffix(".00")
            if "__" in call["name"] and sources and service not in sources:
                carried |= text not in task.prompt
        result = episode.call(call["name"], call["arguments"])
        assert result.ok
        shown.setdefault(service, set()).update(leaves(result.value))
    assert episode.grade().reward == 1
    return carried


def services_asked(task):
    return {name.partition("__")[0] for name in task.requests}
