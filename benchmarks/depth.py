"""What a `hard` task of each built-in costs, against a plain task of the clinic."""

import time

from benchmarks.measure import against
from envgen.check.check import check_blueprint
from envgen.resources import built_ins
from envgen.tasks.mix.generation import Generation
from envgen.tasks.mix.recipe import load_recipe

PLAIN, HARD = 300, 100  # tasks
TARGET = 10


def each(name: str, recipe_name: str, tasks: int, plain: bool = False) -> float:
    """Milliseconds of CPU for a task, audit included, once the blueprint has been checked."""
    recipe, path = load_recipe(recipe_name), built_ins()[name]
    source = path.read_text("utf-8")
    checked = check_blueprint(source, path.name, fuzz=False, articles=recipe.articles)
    assert checked.context and checked.stats
    if plain:
        without = {"problems": 0, "requests": dict.fromkeys(checked.stats.problems, 0)}
        recipe = recipe.model_copy(update=without)
    began = time.process_time()
    made = sum(1 for _ in Generation(checked.context, checked.stats, recipe, tasks).lines())
    return (time.process_time() - began) / made * 1000


def main() -> None:
    base = each("clinic", "default", PLAIN, plain=True)
    print(f"CPU a task, over {PLAIN} plain ones and {HARD} hard ones:")
    print(f"  {'clinic, no problems':20} {base:5.1f} ms")
    for name in built_ins():
        cost = each(name, "hard", HARD)
        verdict = against(cost <= TARGET * base, str(TARGET))
        print(f"  {name + ', hard':20} {cost:5.1f} ms; {cost / base:.1f} times {verdict}")
