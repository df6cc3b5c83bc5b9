"""The flags that say what a pack is to hold."""

import click

MAX_TASKS = 10_000_000
MAX_SCALE = 1000
MAX_EDITION = 10_000

tasks_option = click.option(
    "--tasks",
    type=click.IntRange(1, MAX_TASKS),
    default=200,
    show_default=True,
    help="How many tasks.",
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(-(2**63), 2**63 - 1),
    metavar="INTEGER",
    default=0,
    help="Seeds the world and the tasks.  [default: 0]",
)
scale_option = click.option(
    "--scale",
    type=click.IntRange(1, MAX_SCALE),
    default=1,
    show_default=True,
    help="The size of the world.",
)
recipe_option = click.option(
    "--recipe", default="default", help="The mix of tasks: default, easy, hard, or a YAML file."
)
depth_option = click.option(
    "--depth",
    type=click.IntRange(0, 10),
    help="How deep the tasks are, in place of the recipe's depth: easy is 3, default 5, hard 8.",
)
