"""What it costs the user who listens to hear one reply."""

import json
import tempfile
from functools import partial
from pathlib import Path

import envgen
from benchmarks.measure import against, generate, side_by_side
from envgen.episode.episode import Episode

REPLIES = Path(__file__).parents[1] / "tests" / "data" / "replies.jsonl"
TEXTS = 300  # more than the listener's caches hold


def _hear(episodes: list[Episode], prose: str, size: int) -> None:
    for number in range(TEXTS):
        episodes[number % len(episodes)].fork().reply(prose[number * 37 :][:size])


def main() -> None:
    cases = map(json.loads, REPLIES.read_text("utf-8").splitlines())
    prose = "\n\n".join(reply for case in cases for reply in case["replies"])
    with tempfile.TemporaryDirectory() as scratch:
        generate("clinic", Path(scratch, "clinic"), 100)
        pack = envgen.load(Path(scratch, "clinic"))
        kinds: dict[str, list[Episode]] = {"an answer": [], "an outcome": []}
        for task in (task for task in pack.tasks if "move" not in task.turns[0]):
            episode = pack.start(task, spoken=True)
            episode.reply("Who are you?")
            kinds["an answer" if task.expected["requests"][0]["answer"] else "an outcome"].append(
                episode
            )
        for kind, episodes in kinds.items():
            works = [partial(_hear, episodes, prose, size) for size in (2_000, 20_000)]
            short, long = (cost / TEXTS * 1000 for cost in side_by_side(works, 3))
            print(
                f"CPU to hear {kind} in 2,000 characters: {short:.2f} ms {against(short < 1, '1')}"
            )
            print(f"  in 20,000: {long:.2f} ms")
