"""Tells and asks the person things, with the little that the protocol offers every editor."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from mnema.sdk import text
from mnema_lsp.server import Server

Choice = TypeVar("Choice")


class CannotAskError(Exception):
    """The editor shows no choices."""


def tell(server: Server, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
    if server.shows_messages:
        server.window_show_message(types.ShowMessageParams(kind, text.visible(message)))


async def show(server: Server, uri: str) -> None:
    """Have the editor open a file or, if it cannot, say where that is."""
    if not server.shows_messages:
        return
    # Helix does it without declaring that it can, so every editor is asked.
    with suppress(JsonRpcException):
        asked = types.ShowDocumentParams(uri, take_focus=True)
        if (await server.window_show_document_async(asked)).success:
            return
    tell(server, f"Open {to_fs_path(uri)}")


async def choose(server: Server, question: str, choices: Mapping[str, Choice]) -> Choice | None:
    """What the person picks by its words. None if they pick nothing."""
    if not server.shows_messages:
        raise CannotAskError
    offered = [types.MessageActionItem(words) for words in choices]
    asked = types.ShowMessageRequestParams(types.MessageType.Info, question, offered)
    try:
        picked = await server.window_show_message_request_async(asked)
    except JsonRpcException:
        raise CannotAskError from None
    return choices.get(picked.title) if picked else None
