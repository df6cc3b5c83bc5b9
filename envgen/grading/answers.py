"""An answer in the form in which it is compared. `reading/` brings looser spellings to it."""

import re
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from envgen.engine.program import Program
from envgen.grading.canonical import Names, canonical, is_note, plain_text
from envgen.runtime.shapes import Field, Type
from envgen.runtime.wire import CENT, exact

_NUMBER = re.compile(r"[-+]?(\d{1,3}(,\d{3}){1,5}|\d{1,18})(\.\d{1,20})?")
UNREADABLE = {"unreadable": True}


def canonical_answer(program: Program, field: Field, value: Any, names: Names) -> Any:
    """The answer as it is compared, or `UNREADABLE` if it is not of the question's type."""
    try:
        return canonical(program, field, read_strictly(program, field.type, value), names)
    except (ValueError, ArithmeticError):
        return UNREADABLE


def read_strictly(program: Program, wanted: Type, value: Any) -> Any:
    kind = wanted.kind
    match value:
        case _ if kind == "optional":
            return None if value is None else read_strictly(program, wanted.item, value)
        case list() if kind == "list":
            return [read_strictly(program, wanted.item, item) for item in value]
        case dict() if kind == "dict":
            return {
                str(name): read_strictly(program, wanted.item, item) for name, item in value.items()
            }
        case dict() if kind == "record":
            return _record(program, wanted, value)
        case bool():
            if kind == "bool" or any(option is value for option in wanted.values):
                return value
        case str() | int() | float() if kind in ("int", "Decimal", "Money"):
            return _number(kind, value, program.service.currency)
        case str() | int() if kind == "Literal":
            return _option(wanted, value)
        case str() if kind == "bool" and plain_text(value) in ("true", "false", "yes", "no"):
            return plain_text(value) in ("true", "yes")
        case str() if kind in ("date", "datetime"):
            return _moment(kind, value.strip())
        case str() | int() if kind in ("str", "entity"):
            return str(value).strip() if kind == "entity" else str(value)
    raise ValueError(kind)


def _record(program: Program, wanted: Type, given: dict[str, Any]) -> dict[str, Any]:
    found = {}
    for field in program.tables[wanted.name].fields:
        if field.wire in given and not is_note(field.type):
            found[field.wire] = read_strictly(program, field.type, given[field.wire])
        elif field.default is not None:
            found[field.wire] = exact(program.default(field))
    return found


def _number(kind: str, value: str | float, currency: str) -> int | str:
    if isinstance(value, str):
        value = (value.replace(currency, "", 1) if kind == "Money" else value).strip()
        if not _NUMBER.fullmatch(value):
            raise ValueError(kind)
        number = Decimal(value.replace(",", ""))
    else:
        number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
    if not number.is_finite() or number.adjusted() > 18 or (kind == "int" and number % 1):
        raise ValueError(kind)
    if kind == "Money":
        number = number.quantize(CENT, ROUND_HALF_UP)
    return int(number) if kind == "int" else str(number)


def _option(wanted: Type, value: str | int) -> Any:
    def loose(option: object) -> str:
        return plain_text(str(option).replace("_", " "))

    found = [option for option in wanted.values if option == value]
    (option,) = found or [option for option in wanted.values if loose(option) == loose(value)]
    return option


def _moment(kind: str, text: str) -> str:
    moment = datetime.fromisoformat(text)
    if moment.utcoffset():
        raise ValueError(kind)
    moment = moment.replace(tzinfo=None)
    day: date = moment.date()
    if kind == "date" and moment != datetime.combine(day, datetime.min.time()):
        raise ValueError(kind)
    return (day if kind == "date" else moment).isoformat()
