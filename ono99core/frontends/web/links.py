"""The links to a table that can be passed on, each with its QR code."""

from typing import Any

import segno
from starlette.requests import Request

from .guard import is_loopback
from .records import mark_of


class Links:
    """`shared_address` is where other computers find the server; None if they cannot."""

    def __init__(self, invitation: str, request: Request, shared_address: str | None) -> None:
        self._invitation = invitation
        self._origin, self._is_local = str(request.base_url).rstrip("/"), False
        host = request.url.hostname or ""
        if is_loopback(host) or host in ("0.0.0.0", "::"):
            self._origin, self._is_local = shared_address or self._origin, not shared_address

    def invitation(self) -> dict[str, Any]:
        text = "Invite your friends with this link. Each gets a seat."
        return self._link("Invitation link", text, f"/join/{self._invitation}")

    def all_for(self, key: str | None) -> list[dict[str, Any]]:
        """The links of the seat with this key. Someone who only watches can invite nobody."""
        text = "Whoever opens it sees the table, and no hand."
        watch = self._link("Link to watch", text, f"/watch/{mark_of(self._invitation)}")
        if key is None:
            return [watch]
        text = "To go on from another device. Whoever opens it sees your hand and plays as you."
        private = self._link("Your private link", text, f"/seat/{key}")
        return [self.invitation(), watch, private | {"isPrivate": True}]

    def _link(self, title: str, text: str, path: str) -> dict[str, Any]:
        address = self._origin + path
        code = segno.make_qr(address).svg_data_uri(light="#fff", omitsize=True)
        return {
            "title": title,
            "text": text,
            "address": address,
            "code": code,
            "isLocal": self._is_local,
        }
