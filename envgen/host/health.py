"""What keeps a server from working. Each worker writes its own faults, and any can read all."""

import logging
import mmap

_ROOM = 1024  # bytes for a worker's faults
_log = logging.getLogger("envgen.serve")


class Health:
    """Made before the workers are forked, so that they all map the same memory."""

    def __init__(self, workers: int) -> None:
        self._memory = mmap.mmap(-1, _ROOM * workers)
        self._worker = 0
        self._faults: dict[str, str] = {}

    def become(self, worker: int) -> None:
        self._worker = worker
        self._publish()

    def fail(self, subject: str, what: str, detail: str = "") -> str:
        """Gives the sentence that anyone may read. The `detail` is for the log alone."""
        fault = f"{subject} {what}."
        if self._faults.get(subject) != fault:
            self._faults[subject] = fault
            _log.error("%s", f"{fault} {detail}".strip())
            self._publish()
        return fault

    def mend(self, subject: str) -> None:
        if self._faults.pop(subject, None):
            _log.warning("%s is in order again.", subject)
            self._publish()

    def fault(self, subject: str) -> str | None:
        """As this worker knows it."""
        return self._faults.get(subject)

    def faults(self) -> list[str]:
        """The first few of every worker's."""
        lines = self._memory[:].replace(b"\0", b"\n").decode(errors="replace").split("\n")
        return [line for line in dict.fromkeys(lines) if line]

    def _publish(self) -> None:
        text = b""
        for fault in self._faults.values():
            if len(longer := text + fault.encode(errors="replace") + b"\n") <= _ROOM:
                text = longer
        self._memory[self._worker * _ROOM : (self._worker + 1) * _ROOM] = text.ljust(_ROOM, b"\0")
