"""Connections to a real agent, through the proxy that the usual variables name."""

from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3


def _proxy_for(url: str) -> urllib3.util.Url | None:
    parts = urlsplit(url)
    proxies = getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc):
        return None
    return urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")


def pool_for(url: str, **settings: Any) -> urllib3.PoolManager:
    proxy = _proxy_for(url)
    if proxy is None:
        return urllib3.PoolManager(**settings)
    headers = urllib3.make_headers(proxy_basic_auth=unquote(proxy.auth)) if proxy.auth else None
    return urllib3.ProxyManager(proxy.url, proxy_headers=headers, **settings)


def proxy_advice(url: str) -> str:
    """A sentence for the end of an error, if a request for this URL goes through a proxy."""
    proxy = _proxy_for(url)
    if proxy is None:
        return ""
    return f" The request went through the proxy {proxy.netloc}. To go past it, add the host to NO_PROXY."
