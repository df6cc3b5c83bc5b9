"""Which steps on their device a message asks the user to take, as far as it says so exactly."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from envgen.episode.user.listening.hearing import every_sentence, sentences
from envgen.grading.canonical import tidy
from envgen.grading.device import Step
from envgen.languages.boundaries import occurrences
from envgen.languages.language import ENGLISH, Language
from envgen.templates import phrases

_WORDS = phrases(__file__)["device"]
_CUES = {name: re.compile(cue.replace("\n", "")) for name, cue in _WORDS["cues"].items()}
_ALIKE = [(re.compile(rf"\b(?:{said})\b"), meant) for said, meant in _WORDS["alike"].items()]
_FILLERS = frozenset(_WORDS["fillers"])
_LOOK = "check"


class Asked(NamedTuple):
    """The steps up to the first that is in doubt."""

    steps: list[Step]
    doubt: bool = False  # it seems to ask for something, or something more
    works: bool = False  # it asks whether the fault is gone


def _words(text: str) -> list[str]:
    for pattern, meant in _ALIKE:
        text = pattern.sub(meant, text)
    return [w.removesuffix("s") or w for w in re.findall(r"[^\W_]+", text) if w not in _FILLERS]


class Ear:
    """A clause names a step if it has all the words of one of its phrases, the verb first."""

    def __init__(self, steps: tuple[Step, ...], writers: frozenset[str]) -> None:
        named = [(step, _words(phrase.casefold())) for step in steps for phrase in step.phrases]
        self.phrases = [(step, words[0], {*words[1:]}) for step, words in named if words]
        self.checks = {step for step in steps if step.tool.name not in writers}
        self.verbs = {verb for _, verb, _ in self.phrases} | {*_WORDS["verbs"]}
        self.options = {word for s in steps if s.option for word in _words(str(s.option))}
        things = (rest - self.options for s, _, rest in self.phrases if s not in self.checks)
        self.things = [thing for thing in things if thing - {"it"}]

    def hear(self, text: str) -> Asked:
        found, works, doubt = list[Step](), False, False
        for words, wanted, unsure, topic in self.clauses(text):
            named = self.named(words, wanted, topic)
            if not named and wanted != "do" and _CUES["works"].search(" ".join(words)):
                works = True
            elif not named and found and "it" in words:
                continue  # how to do what has just been named
            elif len(named) == 1 and (not unsure or named[0] in self.checks):
                found += [step for step in named if step not in found[-1:]]
            elif named and self.checks.issuperset(named):
                found += [step for step in named if step not in found]
            elif named or (wanted == "do" and any(t <= {*words} | topic for t in self.things)):
                return Asked(found, doubt=True)  # later steps may build on this one
            else:
                doubt = True
        return Asked(found, doubt and not found and not works, works)

    def clauses(self, text: str) -> Iterator[tuple[list[str], str, bool, set[str]]]:
        """Those that bid the user "do" or "look", with whether it is conditional, and any "it"."""
        topic = set[str]()
        for sentence in every_sentence(ENGLISH, text):
            if _CUES["later"].search(sentence):
                continue
            if "try " in sentence:
                sentence = _CUES["trying"].sub(" try ", sentence)
            unsure = bool(_CUES["condition"].search(sentence))
            mine, looking, verb = False, sentence.rstrip('")').endswith("?"), list[str]()
            for clause in _CUES["joint"].split(sentence):
                *bidden, rest = _CUES["bidding"].split(clause)
                words = _words(rest)
                mine = bool(_CUES["mine"].search(rest)) or (mine and not bidden)
                led = bool(words) and words[0] in self.verbs and not _CUES["noun"].match(rest)
                if not words or mine or _CUES["courtesy"].search(clause):
                    pass
                elif led and words[0] != _LOOK:
                    verb = [words[0], *self.options.intersection(words)]
                    yield words, "do", unsure, topic if _CUES["it"].search(rest) else set()
                elif verb and {*words} in self.things:  # "turn off this, and that"
                    yield [*verb, *words], "do", unsure, set()
                elif led or looking or (bidden and not _CUES["denial"].search(rest)):
                    looking, verb = looking or led, []
                    yield words, "look", unsure, set()
                if any(thing <= {*words} for thing in self.things):
                    topic = {*words} - self.options

    def named(self, words: list[str], wanted: str, topic: set[str]) -> list[Step]:
        """A phrase gives way to a longer one that holds it."""
        said = {*words}
        for heard in said, said | topic:
            fitting = [
                (step, rest)
                for step, verb, rest in self.phrases
                if rest <= heard
                and (
                    wanted == "look" or words[0] in (verb, *_WORDS["verbs"])
                    if step in self.checks
                    else wanted == "do" and words[0] == verb
                )
            ]
            best = [step for step, rest in fitting if not any(rest < r for _, r in fitting)]
            if best:
                return list(dict.fromkeys(best))
        return []


class LiteralEar:
    """For any other language: a sentence that bids the user names a step by one of its phrases."""

    def __init__(self, language: Language, steps: tuple[Step, ...]) -> None:
        self.language = language
        self.phrases = [(tidy(phrase), step) for step in steps for phrase in step.phrases]

    def hear(self, text: str) -> Asked:
        found, meanings = list[Step](), self.language.meanings
        for sentence in sentences(self.language, text):
            named = self.named(sentence)
            if named and (meanings["bids"].search(sentence) or sentence.endswith("?")):
                if meanings["forbids"].search(sentence):
                    return Asked(found, doubt=True)
                found += [step for step in named if step not in found[-1:]]
        unnamed = not found and meanings["bids"].search("\n".join(sentences(self.language, text)))
        return Asked(found, doubt=bool(unnamed))

    def named(self, sentence: str) -> list[Step]:
        """In order. A phrase gives way to a longer one that holds it."""
        spans = [(at, -len(p), s) for p, s in self.phrases for at in occurrences(p, sentence)]
        named, free = [], 0
        for at, shortness, step in sorted(spans, key=lambda span: span[:2]):
            if at >= free:
                named.append(step)
                free = at - shortness
        return named


@lru_cache(maxsize=64)
def ear(language: Language, steps: tuple[Step, ...], writers: frozenset[str]) -> Ear | LiteralEar:
    return Ear(steps, writers) if language.english else LiteralEar(language, steps)
