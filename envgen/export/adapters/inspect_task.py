# mypy: disable-error-code="import-not-found, untyped-decorator"
from envgen_inspect.adapter import envgen_task
from inspect_ai import Task, task


@task
def envgen(split: str = "test") -> Task:
    return envgen_task(split)
