"""A scripted stand-in for a model API, to run a real agent host with no account or network."""

from mnema.testing.exchange import Dialect, Reply, Request, Response, Say, ToolCall
from mnema.testing.standin import StandIn

__all__ = ["Dialect", "Reply", "Request", "Response", "Say", "StandIn", "ToolCall"]
