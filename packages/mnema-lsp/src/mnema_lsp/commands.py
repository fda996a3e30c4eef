"""The commands that an editor can run. What a command was not given, it asks the person for."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import define, evolve, fields_dict
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

from mnema.sdk import Actor, MnemaError, Project, lookup, rels, text
from mnema.sdk.results import WriteResult
from mnema_lsp import acts, dialogs, drafts, handlers, locating, overview, pages
from mnema_lsp.overview import Data
from mnema_lsp.server import Server


@define
class Given:
    """A command's arguments. `root` may be left out where one project is open."""

    root: str = ""
    id: str = ""
    target: str = ""
    seen: str = ""
    note: str = ""
    uri: str = ""
    path: str = ""
    rel: str = rels.GOVERNS
    text: str = ""
    within: str = ""
    title: str = ""
    rule: str = ""
    rationale: str = ""
    alternatives: str = ""


Command = Callable[[Server, Given], Awaitable[Data | None]]


def register(server: Server) -> None:
    # Each with the argument that a single text stands for, as when a person types it.
    named: dict[str, tuple[Command, str]] = {
        "list": (list_decisions, "path"),
        "open": (open_decision, "id"),
        "accept": (partial(decide, "accept"), "id"),
        "reject": (partial(decide, "reject"), "id"),
        "approve": (approve, "target"),
        "record": (record, "path"),
        "propose": (propose, "text"),
        "submit": (submit, "uri"),
    }
    for name, (command, typed) in named.items():
        server.command(f"mnema.{name}")(_as_handler(command, typed))


async def list_decisions(server: Server, given: Given) -> Data:
    def listed(project: Project) -> tuple[list[Data], str]:
        items = overview.in_force(project, given.path)
        items += [] if given.path else overview.proposed(project)
        data = [overview.of_decision(project, item) for item in items]
        return data, overview.write_list(project, given.path)

    decisions, uri = await server.about_project(given.root, listed)
    await dialogs.show(server, uri)
    return {"decisions": decisions, "uri": uri}


async def open_decision(server: Server, given: Given) -> Data:
    if not given.id:
        return await list_decisions(server, given)
    uri = await server.about_project(
        given.root, lambda project: pages.write(project, lookup.find(project, given.id, "decision"))
    )
    await dialogs.show(server, uri)
    return {"uri": uri}


async def decide(action: str, server: Server, given: Given) -> Data | None:
    acts.must_be_person(server.actor(), f"To {action} a decision in the editor")
    if not given.seen:
        choices = await server.about_project(given.root, partial(_proposals, name=given.id))
        if not (picked := await dialogs.choose(server, f"{action.capitalize()} which?", choices)):
            return None
        given = evolve(given, id=picked[0], seen=picked[1])
    act = partial(acts.decide, action=action, name=given.id, seen=given.seen, note=given.note)
    return await _write(server, given, act)


async def approve(server: Server, given: Given) -> Data | None:
    acts.must_be_person(server.actor(), "To approve a held write")
    if not given.seen:
        held = await server.about_project(given.root, partial(overview.held, only=given.target))
        if not (choices := {overview.held_in_words(write): write for write in held}):
            where = f" at {text.line(given.target)}" if given.target else ""
            raise MnemaError(f"no write is held{where}; to approve one ahead, use `mnema approve`")
        if not (picked := await dialogs.choose(server, "Approve which?", choices)):
            return None
        given = evolve(given, target=picked["target"], seen=picked["seen"])
    return await _write(server, given, partial(acts.approve, target=given.target, seen=given.seen))


async def record(server: Server, given: Given) -> Data:
    address = given.within or given.path or "."
    if given.title:
        act = partial(acts.record, texts=given, address=address, rel=given.rel, refused=given.text)
        return await _write(server, given, act)
    uri = await server.about_project(given.root, lambda one: drafts.start(one, address, given.text))
    await dialogs.show(server, uri)
    return {"uri": uri}


async def propose(server: Server, given: Given) -> Data | None:
    pattern, offered = acts.pattern_for(given.text), acts.addresses_for(given.path or ".")
    within: str | None = given.within or offered[0]
    if not (given.within or given.title):
        with suppress(dialogs.CannotAskError):
            choices = {text.line(address): address for address in offered}
            within = await dialogs.choose(server, f"Refuse {text.line(pattern)} where?", choices)
    return await record(server, evolve(given, within=within)) if within else None


async def submit(server: Server, given: Given) -> Data:
    if not (draft := server.documents.get(given.uri)):
        raise MnemaError("open the draft, and run its code action")
    path = to_fs_path(draft.uri) or ""
    done = await _write(server, given, partial(drafts.submit, path=path, typed=draft.text))
    return done | await open_decision(server, evolve(given, id=done["id"]))


def _proposals(project: Project, name: str) -> dict[str, tuple[str, str]]:
    """The id and the digest of each proposal, or of the one named, by what it says and does."""
    waiting = [acts.decidable(project, name)] if name else overview.proposed(project.require())
    found = {}
    for item in filter(pages.is_decidable, waiting):
        about = overview.of_decision(project, item)
        named = f"{text.line(lookup.unique_name(project, item))} {about['title']}"
        digest = pages.digest(pages.page(project, item))
        found[" · ".join([named, *about["effects"]])] = item.id, digest
    if not found:
        raise MnemaError("no proposal waits")
    return found


async def _write(
    server: Server, given: Given, act: Callable[[Project, Actor], WriteResult]
) -> Data:
    actor = server.actor()
    done = await server.about_project(given.root, lambda project: act(project, actor))
    notes = [text.line(note) for note in (*done.notes, *actor.warnings)]
    dialogs.tell(server, text.line(done.summary))
    for warning in actor.warnings:
        dialogs.tell(server, text.line(warning), types.MessageType.Warning)
    await server.follow_changes()
    return {"summary": text.line(done.summary), "notes": notes, "id": done.id, "root": given.root}


def _as_handler(command: Command, typed: str) -> Callable[..., Awaitable[Data | None]]:
    async def handler(ls: Server, *arguments: Any) -> Data | None:
        try:
            with handlers.refusals_as_answers():
                given = await _with_root(ls, _read(arguments, typed))
                try:
                    return await command(ls, given)
                except dialogs.CannotAskError:
                    if not ls.shows_messages:
                        raise MnemaError("give the `seen` of what the person was shown") from None
                    return await list_decisions(ls, given)
        except JsonRpcException as error:
            # Some editors only log a failed request.
            dialogs.tell(ls, f"mnema: {error.message}", types.MessageType.Error)
            raise

    return handler


def _read(arguments: tuple[Any, ...], typed: str) -> Given:
    """The arguments: one object, or one text for the field `typed`."""
    match arguments:
        case ():
            return Given()
        case (str(name),):
            return Given(**{typed: name})
        case (dict(named),):
            known = {key: named[key] for key in fields_dict(Given) if named.get(key) is not None}
            if all(isinstance(value, str) for value in known.values()):
                return Given(**known)
    raise MnemaError("a command takes one text, or one object whose values are texts")


async def _with_root(server: Server, given: Given) -> Given:
    if given.root:
        return given
    if place := locating.place_of(given.uri):
        return evolve(given, root=place.root)
    if not (roots := await server.roots()):
        raise MnemaError("no open folder has a mnema record; run `mnema init` to start one")
    root: str | None = roots[0]
    if len(roots) > 1:
        root = None
        with suppress(dialogs.CannotAskError):
            root = await dialogs.choose(server, "Which project?", {one: one for one in roots})
    if not root:
        raise MnemaError("several projects are open; name one in `root`")
    return evolve(given, root=root)
