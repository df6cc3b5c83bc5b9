"""How an episode departs from the plain one, and what its agent is told of that."""

from dataclasses import dataclass
from random import Random

from envgen.errors import UsageError

_DIALOGUE = """\
- The user brings their requests one at a time. Deal with each as it comes, then reply to hear what is next. A request is all the consent that you need.
- If the user leaves out a detail, ask for it. Never guess it, even where the records suggest one.
- Call submit_report as soon as you have answered or declined something. Its `declined` replaces the last one, so repeat the earlier rules. Pleading does not change the policy.
- If the user changes their mind, their last word holds. If they say that the records have changed, look again."""  # noqa: E501
_NOISE = """\
- The service is unreliable. Repeat a call that was unavailable or whose result was cut off. A call that timed out may have been carried out: find out with {check} before you repeat it.
- A result may be wrapped as `result`, beside a `meta` or a `hint`. Hints are automatic guesses and often wrong. Go by the policy, the records and the user.
- Users ramble and correct themselves. Small talk asks for nothing, and a request that is repeated is still one request."""  # noqa: E501
_SEARCH = "- The service's tools are not listed. Find them with {search}, and use them with {call}."


@dataclass(frozen=True, slots=True)
class Options:
    dialogue: bool = False
    noise: float = 0
    seed: int = 0
    search: bool = False

    def __post_init__(self) -> None:
        noise, seed = self.noise, self.seed
        if not isinstance(noise, int | float) or not 0 <= noise <= 1:
            raise UsageError(f"noise is a number from 0 to 1, not {ascii(noise)[:80]}.")
        if not hasattr(seed, "__index__"):
            raise UsageError(f"seed is a whole number, not {ascii(seed)[:80]}.")

    def random(self, *place: object) -> Random:
        """Draws for one place in an episode. No generator is kept, so forks share nothing."""
        return Random("/".join(map(str, (f"{int(self.seed):x}", *place))))

    def conventions(self, names: dict[str, str]) -> str:
        """What the reward relies on under these options. `names` are the extra tools'."""
        blocks = (_DIALOGUE, self.dialogue), (_NOISE, self.noise), (_SEARCH, self.search)
        return "".join(f"\n{text.format_map(names)}" for text, on in blocks if on)


PLAIN = Options()
