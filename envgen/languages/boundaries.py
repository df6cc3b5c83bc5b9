"""Where words begin and end, also in scripts that put no space between them."""

import re
from string import ascii_lowercase, ascii_uppercase

_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff"
_HIRAGANA, _KATAKANA = "\u3041-\u3096", "\u30a1-\u30fa\u30fc"
# Thai, Lao, Burmese and Khmer, and Korean, whose particles follow a word with no space.
_OTHERS = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\uac00-\ud7a3"
_UNSPACED = _HAN + _HIRAGANA + _KATAKANA + _OTHERS
UNSPACED = re.compile(f"[{_UNSPACED}]")
LETTER = rf"[^\W_{_UNSPACED}]"  # or a digit, of a script with spaces
# Japanese changes script at most word ends.
# Hiragana holds its particles, so it goes by the letter.
TOKEN = re.compile(f"{LETTER}+|[{_HAN}]+|[{_KATAKANA}]+|[{_HIRAGANA}]|[{_OTHERS}]+")
_SEAM = re.compile(f"(?<=[{_UNSPACED}])(?=[!-~])|(?<=[!-~])(?=[{_UNSPACED}])")
_ONE_WORD = re.compile(rf"{LETTER}{{2}}|\d[十百千万億]|[十百千万億]\d")
_ONE_RUN = re.compile(f"[{_HAN}]{{2}}|[{_KATAKANA}]{{2}}")
_KANA = re.compile(f"[{_HIRAGANA}]")
_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)  # str.lower can change a text's length


def parted(text: str) -> str:
    """With spaces around the ids, numbers and addresses that stand among unspaced words."""
    return text if text.isascii() else _SEAM.sub(" ", text)


def with_humps_apart(text: str) -> str:
    """A text, followed by the words of any names in it such as `cancelOrder`."""
    names = re.findall("[A-Za-z0-9]*[a-z0-9][A-Z][A-Za-z0-9]*", text)
    return " ".join([text, *(re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", name) for name in names)])


def word_count(text: str) -> int:
    """Two letters of an unspaced script count as a word."""
    parts = text.split()
    if text.isascii():
        return len(parts)
    return sum(max(len(UNSPACED.findall(part)) // 2, 1) for part in parts)


def _runs_on(text: str, edge: int, at: int) -> bool:
    """Whether the character `at`, beside the `edge` of a phrase, may be of the same word."""
    if not 0 <= at < len(text) or not text[at].isalnum():
        return False
    pair = text[min(edge, at) : max(edge, at) + 1]
    return not UNSPACED.search(pair) or bool(_ONE_WORD.fullmatch(pair))


def occurrences(phrase: str, text: str, cased: bool = False) -> list[int]:
    """Where a phrase may stand whole, in any case unless `cased`: "Max" does not in "Maxine"."""
    if not cased:
        phrase, text = (t.lower() if t.isascii() else t.translate(_LOWER) for t in (phrase, text))
    found, at = [], text.find(phrase)
    while at >= 0:
        end = at + len(phrase)
        if not (_runs_on(text, at, at - 1) or _runs_on(text, end - 1, end)):
            found.append(at)
        at = text.find(phrase, at + 1)
    return found


def apart(text: str, start: int, end: int) -> bool:
    """Whether a stretch of text is surely no part of a longer word, as 本 is of 絵本."""
    if _runs_on(text, start, start - 1) or _runs_on(text, end - 1, end):
        return False
    if not _KANA.search(text):
        return True  # a change of script is the only sign there is
    unit = text[end - 2 : end - 1].isdigit()  # anything may follow the 円 of 500円
    edges = text[max(start - 1, 0) : start + 1], "" if unit else text[end - 1 : end + 1]
    return not any(map(_ONE_RUN.fullmatch, edges))


def keeps(text: str, phrase: str, source: str) -> bool:
    """Whether other words for `source` still have a phrase, as clearly apart as it was there."""

    def clear(words: str) -> bool:
        return any(apart(words, at, at + len(phrase)) for at in occurrences(phrase, words))

    return clear(text) or (bool(occurrences(phrase, text)) and not clear(source))
