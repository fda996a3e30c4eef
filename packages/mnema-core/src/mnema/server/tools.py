"""Turns a function of a `Visit` into an MCP tool."""

import inspect
import os
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from mnema import text
from mnema.errors import MnemaError
from mnema.hosts.adapter_helpers import dig
from mnema.plugins import cache
from mnema.project.actor import Actor
from mnema.project.project import Project
from mnema.project.transaction import new_id
from mnema.sdk.results import WriteResult

Handler = Callable[..., object]

UNLISTED = "project"
READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
# The log only grows, so no write destroys anything.
WRITES = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)


class Visit(NamedTuple):
    project: Project
    actor: Actor
    cwd: str


class Door:
    def __init__(self, server: MCPServer[Any], cwd: str) -> None:
        self.server, self.cwd = server, cwd
        # For a host that does not tell its session, the life of the server stands for it.
        self.session = new_id()

    def reads(self, handler: Handler) -> None:
        self._add(handler, READS)

    def writes(self, handler: Handler) -> None:
        self._add(handler, WRITES)

    def _actor(self, context: Context[Any, Any]) -> Actor:
        client = context.session.client_params
        agent = cache.client_agent(text.line(client.client_info.name, 80) if client else "")
        told = dig(context.request_context.meta, "sessionId")
        return Actor(agent or "agent", cache.run_of(agent) or (told and str(told)) or self.session)

    def _open(self, asked: object) -> Project:
        """TS's tools take a `project`. Were it ignored, one project's words could reach another."""
        own = Project.find(self.cwd)
        path = os.path.join(self.cwd, str(asked or "").replace("\0", ""))
        if Project.find(path).root != own.root:
            raise MnemaError(
                f"this server keeps only the record of {own.root}; run `mnema` in the other "
                "project's folder instead"
            )
        return own

    def _add(self, handler: Handler, annotations: ToolAnnotations) -> None:
        def tool(context: Context[Any, Any], project: Any = None, **arguments: Any) -> str:
            actor = self._actor(context)
            if "from" in arguments:
                arguments["from_"] = arguments.pop("from")
            try:
                with self._open(project) as opened:
                    result = handler(Visit(opened, actor, self.cwd), **arguments)
            except MnemaError as error:
                raise ToolError(text.visible(str(error))) from None
            if actor.warnings and isinstance(result, WriteResult):
                result = result._replace(notes=[*result.notes, *actor.warnings])
            return text.visible(result) if isinstance(result, str) else text.to_json(result)

        call, *rest = map(_on_the_wire, inspect.signature(handler).parameters.values())
        rest.append(call.replace(name=UNLISTED, annotation=Any, default=None))
        first = call.replace(name="context", annotation=Context)
        tool.__dict__["__signature__"] = inspect.Signature([first, *rest], return_annotation=str)
        tool.__annotations__ = {each.name: each.annotation for each in (first, *rest)}
        about = " ".join((handler.__doc__ or "").split())
        self.server.add_tool(
            tool,
            handler.__name__,
            description=about,
            annotations=annotations,
            structured_output=False,
        )


def _on_the_wire(parameter: inspect.Parameter) -> inspect.Parameter:
    """`from` is a keyword, so a handler spells it `from_`."""
    if parameter.name != "from_":
        return parameter
    return parameter.replace(annotation=Annotated[parameter.annotation, Field(alias="from")])
