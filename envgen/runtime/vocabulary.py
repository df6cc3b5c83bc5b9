"""The attributes of texts, lists, dates and numbers that code may use, with their types."""


def by_name(**groups: str) -> dict[str, str]:
    return {name: kind for kind, names in groups.items() for name in names.split()}


# Attributes that are values, by the type that has them.
PROPERTIES: dict[str, dict[str, str]] = {
    "date": by_name(int="year month day"),
    "datetime": by_name(int="year month day hour minute second microsecond"),
    "time": by_name(int="hour minute second"),
    "timedelta": by_name(int="days seconds microseconds"),
}
# Methods, by type. "same" gives the receiver's type, and "item" that of its items.
METHODS: dict[str, dict[str, str]] = {
    "str": by_name(
        str="capitalize casefold center join ljust lower lstrip removeprefix removesuffix replace "
        "rjust rstrip strip swapcase title upper zfill",
        bool="endswith isalnum isalpha isascii isdecimal isdigit islower isnumeric isspace "
        "istitle isupper startswith",
        int="count find index rfind rindex",
        words="partition rpartition rsplit split splitlines",
    ),
    "list": by_name(
        Any="append clear extend insert remove reverse sort",
        same="copy",
        int="count index",
        item="pop",
    ),
    "tuple": by_name(int="count index"),
    "dict": by_name(
        Any="clear popitem update",
        same="copy",
        item="get pop setdefault",
        pairs="items",
        words="keys",
        items="values",
    ),
    "date": by_name(
        str="isoformat strftime",
        int="isoweekday toordinal weekday",
        same="replace",
        Any="isocalendar",
    ),
    "datetime": by_name(
        str="isoformat strftime",
        int="isoweekday toordinal weekday",
        same="replace",
        date="date",
        time="time",
        Any="isocalendar",
    ),
    "time": by_name(str="isoformat strftime"),
    "timedelta": by_name(Decimal="total_seconds"),
    "Decimal": by_name(
        same="copy_abs copy_negate max min normalize quantize to_integral_value",
        bool="is_signed is_zero",
    ),
}
CLASS_METHODS: dict[str, dict[str, str]] = {
    "date": by_name(date="fromisoformat fromordinal"),
    "datetime": by_name(datetime="combine fromisoformat fromordinal"),
    "dict": by_name(Any="fromkeys"),
}
MUTATORS = frozenset(
    by_name(Any="append clear extend insert pop popitem remove reverse setdefault sort update")
)
MEMBERS = frozenset(
    name
    for table in (PROPERTIES, METHODS, CLASS_METHODS)
    for names in table.values()
    for name in names
)
