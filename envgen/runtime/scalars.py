"""The pydantic types of an agent's arguments, and errors that an agent can act on."""

import json
import re
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, StrictStr, ValidationError

MAX_TEXT = 10_000
MAX_ITEMS = 200
MAX_NUMBER = 10**12
MAX_JSON = 1_000_000
_JSON_DIGITS = Context(prec=15)  # drops the noise of binary arithmetic: 0.30000000000000004
_FAULTS = {
    "missing": "is required",
    "extra_forbidden": "is not a known name",
    "string_pattern_mismatch": "should be plain text",
}


def _number(value: Any) -> Any:
    if isinstance(value, bool) or (isinstance(value, str) and len(value) > 40):
        raise ValueError("should be a number")
    if isinstance(value, int) and abs(value) > MAX_NUMBER:
        raise ValueError(f"should be between -{MAX_NUMBER} and {MAX_NUMBER}")
    return value


def _decimal(value: Decimal) -> Decimal:
    """One spelling for each value, so that 25 and 25.0 act alike everywhere."""
    if value and value.adjusted() < -20:
        raise ValueError("is too close to zero")
    return Decimal(f"{value.normalize(_JSON_DIGITS) + 0:f}")


def _cents(value: Decimal) -> Decimal:
    return _decimal(value.quantize(Decimal("0.01"), ROUND_HALF_UP))


def _moment(value: Any) -> datetime:
    if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d[T ]\d", value) and len(value) <= 40:
        moment = datetime.fromisoformat(value)
        if moment.utcoffset() in (None, timedelta(0)):
            return moment.replace(tzinfo=None)
    raise ValueError("should be a local time such as 2026-03-10T15:00:00, with no offset")


def _day(value: Any) -> date:
    if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d([T ]00:00(:00)?Z?)?", value):
        return date.fromisoformat(value[:10])
    raise ValueError("should be a date such as 2026-03-10")


Text = Annotated[StrictStr, Field(max_length=MAX_TEXT, pattern=r"^[^\x00]*$")]
Whole = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER), BeforeValidator(_number)]
Number = Annotated[
    Decimal,
    Field(ge=-MAX_NUMBER, le=MAX_NUMBER),
    BeforeValidator(_number),
    AfterValidator(_decimal),
]
# Rounded on arrival, as it would be when stored, so that a tool checks the amount that it keeps.
Amount = Annotated[Number, AfterValidator(_cents)]
Flag = StrictBool
Day = Annotated[date, BeforeValidator(_day)]
Moment = Annotated[datetime, BeforeValidator(_moment)]


def as_object(arguments: Any) -> dict[str, Any]:
    """Arguments that came as an object, as JSON text, or not at all. Raises ValueError."""
    if isinstance(arguments, str):
        if len(arguments) > MAX_JSON:
            raise ValueError(f"The arguments are longer than {MAX_JSON:,} characters.")
        try:
            arguments = json.loads(arguments.strip() or "{}")
        except (ValueError, RecursionError) as error:
            raise ValueError(f"The arguments are not valid JSON: {error}.") from None
    if arguments is not None and not isinstance(arguments, dict):
        raise ValueError("The arguments must be a JSON object.")
    return arguments or {}


def explain(error: ValidationError, tool: str, parameters: list[str]) -> str:
    faults = []
    for fault in error.errors()[:5]:
        where = ".".join(ascii(str(step)[:60])[1:-1] for step in fault["loc"])
        message = _FAULTS.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        faults.append(f"{where}: {message.removeprefix('Input ')}")
    return (
        f"Invalid arguments. {'; '.join(faults)}. {tool} takes: "
        f"{', '.join(parameters) or 'nothing'}."
    )
