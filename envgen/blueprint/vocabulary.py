"""Every name, method and Faker provider that the subset allows, with the type that it gives."""

from envgen.blueprint import __all__ as LANGUAGE


def _table(**groups: str) -> dict[str, str]:
    return {name: kind for kind, names in groups.items() for name in names.split()}


IMPORTS: dict[str, tuple[str, ...]] = {
    "__future__": ("annotations",),
    "envgen.blueprint": tuple(LANGUAGE),
    "datetime": ("date", "datetime", "timedelta"),
    "decimal": ("Decimal",),
    "typing": ("Annotated", "Any", "Literal"),
}
BUILT_INS = frozenset(
    _table(
        Any="abs all any bool dict enumerate int len list max min range reversed round sorted "
        "str sum tuple zip"
    )
)
DRAWS = frozenset({"assume", "chance", "choose", "fake", "shuffled", "some"})

# Attributes that are values, by the type that has them.
PROPERTIES: dict[str, dict[str, str]] = {
    "date": _table(int="year month day"),
    "datetime": _table(int="year month day hour minute second microsecond"),
    "time": _table(int="hour minute second"),
    "timedelta": _table(int="days seconds microseconds"),
}
# Methods, by type. "same" gives the receiver's type, and "item" that of its items.
METHODS: dict[str, dict[str, str]] = {
    "str": _table(
        str="capitalize casefold center join ljust lower lstrip removeprefix removesuffix replace "
        "rjust rstrip strip swapcase title upper zfill",
        bool="endswith isalnum isalpha isascii isdecimal isdigit islower isnumeric isspace "
        "istitle isupper startswith",
        int="count find index rfind rindex",
        words="partition rpartition rsplit split splitlines",
    ),
    "list": _table(
        Any="append clear extend insert remove reverse sort",
        same="copy",
        int="count index",
        item="pop",
    ),
    "tuple": _table(int="count index"),
    "dict": _table(
        Any="clear popitem update",
        same="copy",
        item="get pop setdefault",
        pairs="items",
        words="keys",
        items="values",
    ),
    "date": _table(
        str="isoformat strftime",
        int="isoweekday toordinal weekday",
        same="replace",
        Any="isocalendar",
    ),
    "datetime": _table(
        str="isoformat strftime",
        int="isoweekday toordinal weekday",
        same="replace",
        date="date",
        time="time",
        Any="isocalendar",
    ),
    "time": _table(str="isoformat strftime"),
    "timedelta": _table(Decimal="total_seconds"),
    "Decimal": _table(
        same="copy_abs copy_negate max min normalize quantize to_integral_value",
        bool="is_signed is_zero",
    ),
}
CLASS_METHODS: dict[str, dict[str, str]] = {
    "date": _table(date="fromisoformat fromordinal"),
    "datetime": _table(datetime="combine fromisoformat fromordinal"),
    "dict": _table(Any="fromkeys"),
}
MUTATORS = frozenset(
    _table(Any="append clear extend insert pop popitem remove reverse setdefault sort update")
)
REAL_CLOCK = frozenset({"now", "today", "utcnow", "timestamp", "fromtimestamp", "astimezone"})

# Providers whose result depends on the seed alone: none reads the clock, a file or the network.
FAKE = _table(
    str="address administrative_unit bban bothify bs building_number catch_phrase city color_name "
    "company company_email country country_code credit_card_number currency_code domain_name "
    "domain_word ean13 ean8 email first_name first_name_female first_name_male hexify hostname "
    "iban ipv4_private isbn13 job language_name last_name lexify license_plate mac_address name "
    "name_female name_male numerify paragraph phone_number postalcode postcode random_letter "
    "random_lowercase_letter random_uppercase_letter safe_color_name safe_email "
    "secondary_address sentence slug state state_abbr street_address street_name text url "
    "user_name uuid4 vin word zipcode",
    int="random_digit random_digit_not_null random_int random_number",
    bool="boolean",
    words="words",
)

MEMBERS = frozenset(
    name
    for table in (PROPERTIES, METHODS, CLASS_METHODS)
    for names in table.values()
    for name in names
)
BUILT_IN_ATTRIBUTES = MEMBERS | {"all", "where", "unique", *FAKE}
