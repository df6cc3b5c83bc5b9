"""Prometheus metrics. Each worker writes its own row of shared memory, and any can sum them."""

import mmap
from bisect import bisect_left

from envgen.host.routes import ROUTES

_PLAIN = {
    "workers": ("gauge", "Workers that take requests."),
    "episodes": ("gauge", "Live episodes."),
    "packs_open": ("gauge", "Open packs, counted for each worker."),
    "episodes_started_total": ("counter", "Episodes started or forked."),
    "episodes_closed_total": ("counter", "Episodes closed by the trainer."),
    "episodes_expired_total": ("counter", "Episodes dropped for being idle."),
    "episodes_graded_total": ("counter", "Episodes graded."),
    "reward_total": ("counter", "The sum of the graded episodes' rewards."),
    "calls_total": ("counter", "Tool calls."),
    "calls_failed_total": ("counter", "Tool calls that gave the agent an error."),
    "request_seconds_sum": ("", ""),
}
_ROUTES = [*(route.name for route in ROUTES), "none"]
_STATUSES = (200, 202, 204, 400, 401, 403, 404, 405, 409, 413, 421, 422, 429, 500, 503)
_BUCKETS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.01, 0.05, 0.25, 1.0)
_REQUESTS = [(route, status) for route in _ROUTES for status in _STATUSES]
_KEYS: list[object] = [*_PLAIN, *_REQUESTS, *range(len(_BUCKETS) + 1)]
_COLUMN = {key: column for column, key in enumerate(_KEYS)}


class Metrics:
    """Made before the workers are forked, so that they all map the same memory."""

    def __init__(self, workers: int) -> None:
        self._cells = memoryview(mmap.mmap(-1, 8 * len(_KEYS) * workers)).cast("d")
        self._row = self._cells[: len(_KEYS)]

    def become(self, worker: int) -> None:
        self._row = self._cells[worker * len(_KEYS) : (worker + 1) * len(_KEYS)]

    def add(self, key: object, amount: float = 1) -> None:
        self._row[_COLUMN[key]] += amount

    def set(self, key: str, value: float) -> None:
        self._row[_COLUMN[key]] = value

    def total(self, key: object) -> float:
        return sum(self._cells[_COLUMN[key] :: len(_KEYS)])

    def request(self, route: str, status: int, seconds: float) -> None:
        row = self._row
        row[_COLUMN[route, status]] += 1
        row[_COLUMN[bisect_left(_BUCKETS, seconds)]] += 1
        row[_COLUMN["request_seconds_sum"]] += seconds

    def text(self) -> str:
        lines = []
        for name, (kind, meaning) in _PLAIN.items():
            if kind:
                lines += [*_heading(name, kind, meaning), f"envgen_{name} {self.total(name):.15g}"]
        lines += _heading("requests_total", "counter", "Requests, by route and status.")
        for route, status in _REQUESTS:
            if count := self.total((route, status)):
                labels = f'route="{route}",status="{status}"'
                lines.append(f"envgen_requests_total{{{labels}}} {count:.0f}")
        lines += _heading("request_seconds", "histogram", "Time from a request to its response.")
        count = 0
        for bucket, bound in enumerate([*_BUCKETS, "+Inf"]):
            count += self.total(bucket)
            lines.append(f'envgen_request_seconds_bucket{{le="{bound}"}} {count:.0f}')
        lines.append(f"envgen_request_seconds_sum {self.total('request_seconds_sum')}")
        lines.append(f"envgen_request_seconds_count {count:.0f}")
        return "\n".join(lines) + "\n"


def _heading(name: str, kind: str, meaning: str) -> list[str]:
    return [f"# HELP envgen_{name} {meaning}", f"# TYPE envgen_{name} {kind}"]
