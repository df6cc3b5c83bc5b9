"""The client of `envgen serve`: episodes on a server, with the methods of local ones."""

from envgen.host.client import AsyncClient, Client
from envgen.host.exchange import HostError

__all__ = ["AsyncClient", "Client", "HostError"]
