"""Numbers as people write them."""

import re
import unicodedata
from decimal import Decimal

POINT, COMMA = "decimal-point", "decimal-comma"


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<by>[{group} '])\d{{3}}(?:(?P=by)\d{{3}})*"
    lakhs = rf"[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}" if group == "," else "(?!)"
    return re.compile(
        rf"(?P<whole>{grouped}|{lakhs}|\d+|(?=[{mark}]\d))(?:[{mark}](?P<part>\d*))?"
        r"(?P<power>[eE][-+]?\d{1,3})?",
        re.ASCII,
    )


_PATTERNS = {POINT: _pattern(".", ","), COMMA: _pattern(",", ".")}
_SIGNS = str.maketrans("\u2212\u2013\u2019", "--'")


def number_readings(text: str, currency: str) -> dict[str, Decimal]:
    """What the text means with a decimal point and with a decimal comma, where it means anything.

    Raises ValueError if it is no number in either.
    """
    bare = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    if currency.strip():
        sign = re.escape(currency.strip())
        bare = re.sub(rf"^([-+(]?) ?{sign} ?| ?{sign}(?=[-)]?$)", r"\1", bare, count=1)
    negative = re.fullmatch(r"\((.*)\)|- ?(.*)|(.*)-", bare)
    bare = "".join(negative.groups("")) if negative else bare.removeprefix("+")
    found = {}
    for style, pattern in _PATTERNS.items():
        if len(bare) <= 60 and (match := pattern.fullmatch(bare)):
            whole = re.sub(r"\D", "", match["whole"]) or "0"
            digits = f"{whole}.{match['part'] or ''}{match['power'] or ''}"
            found[style] = Decimal("-" * bool(negative) + digits)
    if not found or re.search("[\xb2\xb3\xb9\u2070-\u209f]", text):
        raise ValueError("is not a number. Write one such as 1234.50, with no unit or word")
    return found
