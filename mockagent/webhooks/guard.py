"""Where webhooks may go. A client picks the URL, so the mock must not become its way into a network."""

import ipaddress
import socket
from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address
from urllib.parse import urlsplit

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], list[str]]

LOOPBACK = "loopback"
PRIVATE = "private"
_PRIVATE = [ipaddress.ip_network(net) for net in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")]
# Cloud metadata services that are not link-local.
_METADATA = {ipaddress.ip_address(each) for each in ("fd00:ec2::254", "fd20:ce::254", "100.100.100.200")}


class Blocked(Exception):
    pass


def system_resolver(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def literal_address(host: str) -> Address | None:
    try:
        address = ipaddress.ip_address(host.strip("[]").partition("%")[0])
    except ValueError:
        return None
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped
    return address


def is_loopback(host: str) -> bool:
    """Decided without a look-up."""
    address = literal_address(host)
    if address:
        return address.is_loopback
    return host.lower().rstrip(".") == "localhost"


def _is_never_allowed(address: Address) -> bool:
    return address.is_link_local or address.is_multicast or address.is_unspecified or address in _METADATA


def _normalised(entry: str) -> str:
    return entry.strip().strip("[]").rstrip(".").lower()


class WebhookGuard:
    def __init__(self, allowed: str = LOOPBACK, resolve: Resolver = system_resolver) -> None:
        self._allowed = {_normalised(entry) for entry in allowed.split(",")} - {""}
        self._resolve = resolve
        for entry in self._allowed:
            if not literal_address(entry) and set(entry) & set(":/*@ "):
                raise ValueError(f'"{entry}" is no host. Give loopback, private or bare host names, without ports')

    def addresses(self, url: str) -> list[str]:
        """The allowed addresses to connect to. Raises Blocked."""
        host = (urlsplit(url).hostname or "").rstrip(".")
        if host == "localhost":
            return ["127.0.0.1", "::1"]
        is_listed = host in self._allowed
        allows_private = PRIVATE in self._allowed
        if literal := literal_address(host):
            addresses = [literal]
        elif is_listed or allows_private:
            addresses = self._look_up(host)
        else:
            raise _blocked(host, f"--webhook-hosts {host} or, for a private network, --webhook-hosts private")
        for address in addresses:
            if _is_never_allowed(address):
                raise Blocked(f"webhooks to {host} are blocked: {address} is never allowed")
            if is_listed or address.is_loopback:
                continue
            is_private = any(address in network for network in _PRIVATE)
            if not is_private:
                raise _blocked(host, f"--webhook-hosts {host}")
            if not allows_private:
                raise _blocked(host, f"--webhook-hosts {PRIVATE}")
        return [str(address) for address in addresses]

    def _look_up(self, host: str) -> list[Address]:
        try:
            resolved = [literal_address(found) for found in self._resolve(host)]
        except (OSError, ValueError):
            resolved = []
        addresses = [address for address in resolved if address]
        if not addresses:
            raise Blocked(f"webhooks to {host} are blocked: the name does not resolve")
        return addresses


def _blocked(host: str, flag: str) -> Blocked:
    return Blocked(f"webhooks to {host} are blocked. To allow them, start the mock with {flag}")
