"""Every name and Faker provider that the subset allows, with the type that it gives."""

from envgen.blueprint import __all__ as LANGUAGE
from envgen.runtime.vocabulary import MEMBERS, by_name

IMPORTS: dict[str, tuple[str, ...]] = {
    "__future__": ("annotations",),
    "envgen.blueprint": tuple(LANGUAGE),
    "datetime": ("date", "datetime", "timedelta"),
    "decimal": ("Decimal",),
    "typing": ("Annotated", "Any", "Literal"),
}
BUILT_INS = frozenset(
    by_name(
        Any="abs all any bool dict enumerate int len list max min range reversed round sorted "
        "str sum tuple zip"
    )
)
FORKS = frozenset({"best", "faulty", "in_any_order"})
DRAWS = frozenset({"assume", "chance", "choose", "fake", "shuffled", "some"})

REAL_CLOCK = frozenset({"now", "today", "utcnow", "timestamp", "fromtimestamp", "astimezone"})

# Providers whose result depends on the seed alone: none reads the clock, a file or the network.
FAKE = by_name(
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

BUILT_IN_ATTRIBUTES = MEMBERS | {"all", "where", "unique", *FAKE}
