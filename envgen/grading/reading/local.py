"""Bringing another language's dates, times and numbers to the spellings that are read."""

import re
from decimal import Decimal
from functools import lru_cache

from envgen.grading.canonical import tidy
from envgen.grading.reading.quantities import MONTHS, SPELLED, words_of
from envgen.languages.boundaries import parted
from envgen.languages.language import Language

_DIGITS = str.maketrans("\u3007一二三四五六七八九", "0123456789")
_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "億": 10**8, "亿": 10**8}
_NUMERAL = "[\u3007一二三四五六七八九十百千万億亿]"
# Without a figure or a counter, such letters are as often part of a word: 一覧, 千葉, 十分.
_MYRIADS = re.compile(
    r"(?<![\d,.])(?:\d[\d,.]{0,12} ?[十百千万億亿]{1,2}){1,6}(?:\d[\d,]{0,4})?|"
    rf"(?<!{_NUMERAL}){_NUMERAL}{{1,20}}(?=[円元件個]|(?<=[^万])です)|^{_NUMERAL}{{1,20}}(?=\W*$)"
)
_COMMA_DECIMAL = re.compile(
    r"(?<![\d.,])(?:\d{1,3}(?:[. ]\d{3}){1,5}(?:,\d+)?|\d{1,18},\d+)(?![.,]?\d)"
)
_SPELLED = re.compile(rf"\b(?:{'|'.join(SPELLED)})\b")  # "once" is eleven in Spanish
_IN_PLACE = ("minus", "yesterday", "today", "tomorrow")


def words_in(language: Language, text: str) -> list[str]:
    """The words of a tidy text, with the English for those that change what a value means."""
    if language.english:
        return words_of(text)
    meant = [word for word, said in language.meanings.items() if said.search(text)]
    return [*words_of(text), *meant]


def localised(language: Language, text: str) -> str:
    """A tidy text as `quantities` takes it."""
    return text if language.english else _spellings(language).plain(text)


class _Spellings:
    def __init__(self, language: Language) -> None:
        from babel.dates import get_date_format, get_period_names, match_skeleton
        from babel.numbers import get_decimal_symbol

        locale, self.meanings = language.locale, language.meanings
        self.comma = get_decimal_symbol(locale) == ","
        self.months = {
            tidy(name).rstrip("."): number
            for context in locale.months.values()
            for width in ("wide", "abbreviated")
            for number, name in context[width].items()
        }
        self.era = f"(?:{re.escape(tidy(locale.eras['abbreviated'][1]))})?"
        skeletons = locale.datetime_skeletons
        forms = [get_date_format(length, locale) for length in ("long", "medium")]
        forms += [skeletons[match_skeleton(key, skeletons) or "yMd"] for key in ("yMd", "MMMMd")]
        self.dates = [self.date_pattern(form.pattern) for form in forms]
        periods = get_period_names("abbreviated", "format", locale)
        self.periods = {tidy(periods[half]): half for half in ("am", "pm")}
        self.periods.pop("am", None)  # it is "on the" in German
        hour, minute = (self.meanings[unit].pattern for unit in ("hour", "minute"))
        self.time = re.compile(
            rf"(?:(?P<half>{'|'.join(map(re.escape, self.periods))}) ?)?(?<![\d:.])(?P<h>\d\d?)"
            rf"(?::(?P<m>\d\d)(?![:\d])|(?:\.(?P<dotted>\d\d))? ?(?:{hour})"
            rf"(?: ?(?P<n>\d\d?)(?!\d)(?:{minute})?|(?P<thirty>半))?)"
        )

    def date_pattern(self, form: str) -> re.Pattern[str]:
        """What one of the locale's date formats writes, however it is spaced."""
        from babel.dates import tokenize_pattern

        names = "|".join(map(re.escape, sorted(self.months, key=len, reverse=True)))
        fields = {"y": r"(?P<y>\d{4})(?!\d)", "d": r"(?P<d>\d\d?)(?!\d)(?:er|o)?"}
        fields["G"] = self.era
        parts = []
        for _, token in tokenize_pattern(form):
            if isinstance(token, str):
                parts.append(" ?".join(map(re.escape, tidy(token).split())))
            elif token[0] in "ML":
                named = rf"(?P<name>{names})(?![a-z])\.?"
                parts.append(named if token[1] > 2 else r"(?P<m>\d\d?)(?!\d)")
            else:
                parts.append(fields.get(token[0], ""))
        if "<y>" in "".join(parts[-2:-1]):  # a word for "year" is often left out
            parts[-1] = f"(?:{parts[-1]})?"
        return re.compile(r"(?<![\d.])" + " ?".join(filter(None, parts)))

    def plain(self, text: str) -> str:
        text = _SPELLED.sub(" ", text)
        for pattern in self.dates:
            text = pattern.sub(self.day, text)
        text = self.time.sub(self.clock, text)
        if self.comma:
            text = _COMMA_DECIMAL.sub(lambda m: re.sub("[. ]", "", m[0]).replace(",", "."), text)
        text = _MYRIADS.sub(_myriads, text)
        for word in _IN_PLACE:
            text = self.meanings[word].sub(f" {word} ", text)
        return re.sub(" +", " ", parted(text))

    def day(self, match: re.Match[str]) -> str:
        parts = match.groupdict()
        month = self.months[parts["name"]] if "name" in parts else int(parts["m"])
        if not 1 <= month <= 12:
            return match[0]
        if "y" in parts:
            return f" {parts['y']}-{month}-{parts['d']} "
        return f" {parts['d']} {MONTHS[month - 1]} ; "  # so that no number is taken for its year

    def clock(self, match: re.Match[str]) -> str:
        minutes = int(match["m"] or match["dotted"] or match["n"] or 30 * bool(match["thirty"]))
        return f" {match['h']}:{minutes:02} {self.periods.get(match['half'], '')} "


def _myriads(match: re.Match[str]) -> str:
    """1万2000 and 二千五百 in figures."""
    total = group = figure = Decimal(0)
    for part in re.findall(r"\d+(?:\.\d+)?|[^\d. ]", match[0].translate(_DIGITS).replace(",", "")):
        if (power := _POWERS.get(part)) is None:
            figure = Decimal(part)
        elif power < 10**4:
            group, figure = group + (figure or 1) * power, Decimal(0)
        else:
            total, group, figure = total + ((group + figure) or 1) * power, Decimal(0), Decimal(0)
    return f"{(total + group + figure).normalize():f}"


_spellings = lru_cache(maxsize=16)(_Spellings)
