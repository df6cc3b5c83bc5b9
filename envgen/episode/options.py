"""The ways in which a task can be played."""

from dataclasses import dataclass, field
from random import Random

from envgen.errors import UsageError


@dataclass(frozen=True, slots=True)
class Options:
    """The one record of them: `pack.start`, the host's route and stored runs all use it."""

    dialogue: bool = False
    noise: float = field(default=0.0, metadata={"ge": 0, "le": 1, "allow_inf_nan": False})
    seed: int = 0
    search: bool = False
    spoken: bool = False
    handbook: bool = False

    def __post_init__(self) -> None:
        noise, seed = self.noise, self.seed
        if not isinstance(noise, int | float) or not 0 <= noise <= 1:
            raise UsageError(f"noise is a number from 0 to 1, not {ascii(noise)[:80]}.")
        if not hasattr(seed, "__index__"):
            raise UsageError(f"seed is a whole number, not {ascii(seed)[:80]}.")

    def random(self, *place: object) -> Random:
        """Draws for one place in an episode. No generator is kept, so forks share nothing."""
        return Random("/".join(map(str, (f"{int(self.seed):x}", *place))))


PLAIN = Options()
