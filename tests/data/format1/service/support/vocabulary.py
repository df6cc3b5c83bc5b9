"""The attributes that tools may use on anything but a row or a record."""

CLASS_METHODS = {
    "date": [
        "fromisoformat",
        "fromordinal"
    ],
    "datetime": [
        "combine",
        "fromisoformat",
        "fromordinal"
    ],
    "dict": [
        "fromkeys"
    ]
}
METHODS = {
    "str": [
        "capitalize",
        "casefold",
        "center",
        "count",
        "endswith",
        "find",
        "index",
        "isalnum",
        "isalpha",
        "isascii",
        "isdecimal",
        "isdigit",
        "islower",
        "isnumeric",
        "isspace",
        "istitle",
        "isupper",
        "join",
        "ljust",
        "lower",
        "lstrip",
        "partition",
        "removeprefix",
        "removesuffix",
        "replace",
        "rfind",
        "rindex",
        "rjust",
        "rpartition",
        "rsplit",
        "rstrip",
        "split",
        "splitlines",
        "startswith",
        "strip",
        "swapcase",
        "title",
        "upper",
        "zfill"
    ],
    "list": [
        "append",
        "clear",
        "copy",
        "count",
        "extend",
        "index",
        "insert",
        "pop",
        "remove",
        "reverse",
        "sort"
    ],
    "tuple": [
        "count",
        "index"
    ],
    "dict": [
        "clear",
        "copy",
        "get",
        "items",
        "keys",
        "pop",
        "popitem",
        "setdefault",
        "update",
        "values"
    ],
    "date": [
        "isocalendar",
        "isoformat",
        "isoweekday",
        "replace",
        "strftime",
        "toordinal",
        "weekday"
    ],
    "datetime": [
        "date",
        "isocalendar",
        "isoformat",
        "isoweekday",
        "replace",
        "strftime",
        "time",
        "toordinal",
        "weekday"
    ],
    "time": [
        "isoformat",
        "strftime"
    ],
    "timedelta": [
        "total_seconds"
    ],
    "Decimal": [
        "copy_abs",
        "copy_negate",
        "is_signed",
        "is_zero",
        "max",
        "min",
        "normalize",
        "quantize",
        "to_integral_value"
    ]
}
MUTATORS = [
    "append",
    "clear",
    "extend",
    "insert",
    "pop",
    "popitem",
    "remove",
    "reverse",
    "setdefault",
    "sort",
    "update"
]
PROPERTIES = {
    "date": [
        "day",
        "month",
        "year"
    ],
    "datetime": [
        "day",
        "hour",
        "microsecond",
        "minute",
        "month",
        "second",
        "year"
    ],
    "time": [
        "hour",
        "minute",
        "second"
    ],
    "timedelta": [
        "days",
        "microseconds",
        "seconds"
    ]
}
