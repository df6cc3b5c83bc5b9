"""Random draws. They leave a tape, so that a stored task can be drawn again without Faker."""

import threading
from collections.abc import Callable, Container, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple

from envgen.blueprint.vocabulary import FAKE
from envgen.engine.phrases import Phrase
from envgen.languages.language import ENGLISH, Language
from envgen.runtime.guards import LISTS, listed, sized, weigh
from envgen.runtime.run import current, spend
from envgen.runtime.stops import Crash, Discarded
from envgen.runtime.values import Record, Row

_local = threading.local()
_FAMILY_FIRST = {"hu": " ", "vi": " ", "ja": "", "ko": "", "zh": ""}  # and what parts the names


class Choice(NamedTuple):
    """A value that `choose` or `some` took."""

    value: Any
    options: Sequence[Any]
    mentions: Callable[[Any], tuple[Phrase, ...]] | None


class Dice:
    """Follows `script`, where it has an entry other than None, and otherwise `random`."""

    def __init__(
        self, random: Random | None, script: Sequence[Any] = (), keep: bool = True
    ) -> None:
        self.random = random
        self.script = script
        self.keep = keep
        self.favoured: Container[Row] = ()  # rows to take more often than chance would
        self.tape: list[Any] = []
        self.choices: list[Choice] = []
        self.seen: dict[str, set[Any]] = {}

    def next(self, fresh: Callable[[Random], Any]) -> Any:
        at = len(self.tape)
        entry = self.script[at] if at < len(self.script) else None
        if entry is None:
            if self.random is None:
                raise Discarded("the recorded draws do not fit")
            entry = fresh(self.random)
        if self.keep:
            self.tape.append(entry)
        return entry

    def pick(self, options: Sequence[Any]) -> int:
        """A row is taped by its id, which outlasts changes to the list around it."""
        entry = self.next(partial(self.fresh, options))
        if type(entry) is str:
            entry = next(
                (i for i, o in enumerate(options) if isinstance(o, Row) and o.id == entry), -1
            )
        if type(entry) is not int or not 0 <= entry < len(options):
            raise Discarded("the recorded draws do not fit")
        if self.keep and isinstance(options[entry], Row):
            self.tape[-1] = options[entry].id
        return entry

    def fresh(self, options: Sequence[Any], random: Random) -> int:
        if self.favoured and len(options) <= 100 and random.random() < 0.7:
            liked = [
                at for at, o in enumerate(options) if isinstance(o, Row) and o in self.favoured
            ]
            if liked:
                return random.choice(liked)
        return random.randrange(len(options))

    def note(self, value: Any, options: Sequence[Any], mentions: Any) -> Any:
        if mentions is not None and not isinstance(value, Row | Record):
            raise Crash("mentions= is for rows and records. Put other values in the wording")
        if self.keep:
            self.choices.append(Choice(value, options, mentions))
        return value


def _dice() -> Dice:
    run = current()
    if run.dice is None:
        raise Crash("draws belong in the world, or in a request before say")
    run.spend(3)
    dice: Dice = run.dice
    return dice


def _options(values: Any) -> Sequence[Any]:
    options: Sequence[Any] = values if type(values) in (*LISTS, range) else listed(values)
    if not options:
        raise Discarded("there was nothing to choose from")
    return options


def choose(xs: Any, *, mentions: Any = None) -> Any:
    dice, options = _dice(), _options(xs)
    return dice.note(options[dice.pick(options)], options, mentions)


def some(xs: Any, least: int, most: int, *, mentions: Any = None) -> list[Any]:
    dice = _dice()
    if not 0 <= least <= most:
        raise Crash("some(xs, least, most) needs 0 <= least <= most")
    if least == 0 and not xs:
        return []
    options = _options(xs)
    counts = range(min(least, len(options)), min(most, len(options)) + 1)
    left = listed(options)
    taken = []
    for _ in range(counts[dice.pick(counts)]):
        spend(3 + len(left) // 64)
        taken.append(dice.note(left.pop(dice.pick(left)), options, mentions))
    return taken


def chance(percent: Any) -> bool:
    return bool(_dice().next(lambda random: random.random() * 100 < percent))


def shuffled(xs: Any) -> list[Any]:
    dice, items = _dice(), listed(xs)
    spend(len(items))
    Random(str(dice.next(lambda random: random.getrandbits(48)))).shuffle(items)
    return items


def assume(condition: Any) -> None:
    if not condition:
        raise Discarded("an assume(...) did not hold")


def _faker(language: Language) -> Any:
    fakers = vars(_local)
    if language.code not in fakers:
        from faker import Factory
        from faker.config import AVAILABLE_LOCALES

        locales = ["en_US"] if language.english else [language.code, language.likeliest]
        locales += [code for code in AVAILABLE_LOCALES if code.split("_")[0] == language.base]
        locale = next((code for code in locales if code in AVAILABLE_LOCALES), "en_US")
        fakers[language.code] = Factory.create(locale, use_weighting=False)
    return fakers[language.code]


def _provide(language: Language, name: str, args: Any, kwargs: Any, random: Random) -> Any:
    faker = _faker(language)
    faker = faker if hasattr(faker, name) else _faker(ENGLISH)  # such as a state's abbreviation
    faker.random = random
    if name.startswith("name"):  # with no title, which would not fit "Dr. {name}"
        names = [getattr(faker, f"first_{name}")(), faker.last_name()]
        gap = _FAMILY_FIRST.get(language.base)
        return " ".join(names) if gap is None else gap.join(reversed(names))
    return getattr(faker, name)(*args, **kwargs)


def _fake(language: Language, name: str, unique: bool, /, *args: Any, **kwargs: Any) -> Any:
    dice = _dice()
    limit = {"random_int": 2**63, "text": 2000, "boolean": 100}.get(
        name, 18 if name == "random_number" else 50
    )
    for value in [*args, *kwargs.values()]:
        if not (type(value) is str and len(value) <= 200) and not (
            isinstance(value, int) and abs(value) <= limit
        ):
            raise Crash(f"fake.{name} takes short texts, and numbers up to {limit}")
    seen = dice.seen.setdefault(name, set()) if unique else set()
    for _ in range(1000):
        spend(20)
        value = weigh(sized(dice.next(partial(_provide, language, name, args, kwargs))))
        key = tuple(value) if isinstance(value, list) else value
        if key not in seen:
            seen.add(key)
            return list(value) if isinstance(value, list) else value
    raise Crash(f"fake.unique.{name} has run out of values. Widen its range with the scale")


class Fake:
    """Faker, by an allow-list of providers."""

    def __init__(self, language: Language, unique: bool = False) -> None:
        for name in FAKE:
            setattr(self, f"${name}", partial(_fake, language, name, unique))
        if unique:
            setattr(self, "$clear", lambda: _dice().seen.clear())
        else:
            setattr(self, "$unique", Fake(language, unique=True))
