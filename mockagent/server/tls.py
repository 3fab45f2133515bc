"""`--tls`: a throwaway certificate authority, and the certificates that it signs."""

import socket
import ssl
from functools import lru_cache
from typing import Any

from mockagent.scenario.extras import needs_extra


class Authority:
    def __init__(self, *hosts: str) -> None:
        with needs_extra("tls", "TLS"):
            import trustme

        self._ca = trustme.CA(organization_name="mockagent")
        self.ca_pem: bytes = self._ca.cert_pem.bytes()
        names = dict.fromkeys(["localhost", "127.0.0.1", "::1", socket.gethostname(), *filter(None, hosts)])
        usable_names = [name for name in names if name.isascii() and "_" not in name]
        certificate = self._ca.issue_cert(*usable_names)
        self.key_and_chain: tuple[bytes, bytes] = (
            certificate.private_key_pem.bytes(),
            b"".join(each.bytes() for each in certificate.cert_chain_pems),
        )
        self.server_context = self._server_context(certificate)
        # A container does not know the name that it is called by, so each name gets its own certificate.
        self._context_for = lru_cache(maxsize=64)(self._new_context_for)
        self.server_context.sni_callback = self._choose_certificate

    def _new_context_for(self, name: str) -> ssl.SSLContext:
        return self._server_context(self._ca.issue_cert(name))

    def _server_context(self, certificate: Any) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(context)
        self._ca.configure_trust(context)
        context.verify_mode = ssl.CERT_OPTIONAL  # the card's schemes decide whether one is needed
        # A ticket arrives while the client writes its first request, which hangs clients that read on a thread.
        context.num_tickets = 0
        return context

    def _choose_certificate(self, connection: Any, name: str | None, context: Any) -> int | None:
        try:
            if name:
                connection.context = self._context_for(name)
        except ValueError:
            return ssl.ALERT_DESCRIPTION_UNRECOGNIZED_NAME
        return None

    def _client(self, name: str) -> Any:
        return self._ca.issue_cert("client.invalid", common_name=name)

    def client_pem(self, name: str) -> bytes:
        """A key and certificate with this common name."""
        return bytes(self._client(name).private_key_and_cert_chain_pem.bytes())

    def client_context(self, name: str | None) -> ssl.SSLContext:
        context = ssl.create_default_context(cadata=self.ca_pem.decode())
        if name:
            self._client(name).configure_cert(context)
        return context
