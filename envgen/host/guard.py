"""Who may ask: the trainer's token, and the Host and Origin checks that keep web pages out."""

import hmac
import ipaddress
import re
import socket
from collections.abc import Iterable
from functools import lru_cache

from envgen.host.wire import Refusal

_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d{1,5})?", re.ASCII)


class Guard:
    def __init__(self, token: str, bound_to: str, names: Iterable[str]) -> None:
        self._token = token.encode()
        self._public = not _loopback(bound_to)
        self._names = {"localhost", *(_name(name) or name for name in names)}
        if self._public:
            self._names.add(socket.gethostname().lower())
        self.check_site = lru_cache(maxsize=64)(self._check_site)

    def check_token(self, authorization: str) -> None:
        scheme, _, given = authorization.partition(" ")
        matches = hmac.compare_digest(given.strip().encode("latin-1"), self._token)
        if not matches or scheme.lower() != "bearer":
            raise Refusal(
                401,
                "This route needs the server's token: Authorization: Bearer $ENVGEN_TOKEN.",
                ("www-authenticate", "Bearer"),
            )

    def _check_site(self, host: str, origin: str | None) -> None:
        name = _name(host)
        # Rebinding needs a DNS name, so a server that faces a network answers to any address.
        if not (self._known(name) or (self._public and _address(name))):
            raise Refusal(421, f'Unknown Host "{host[:80]}". The server needs --allow-host for it.')
        if origin is not None:
            site = origin.partition("://")[2]
            if site != host and not self._known(_name(site)):
                raise Refusal(403, f'Pages from "{origin[:80]}" may not use this server.')

    def _known(self, name: str) -> bool:
        return bool(name) and (name in self._names or _loopback(name))


def _name(authority: str) -> str:
    match = _AUTHORITY.fullmatch(authority.lower())
    return (match[1] or match[2]) if match else ""


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _loopback(name: str) -> bool:
    address = _address(name)
    return address is not None and address.is_loopback
