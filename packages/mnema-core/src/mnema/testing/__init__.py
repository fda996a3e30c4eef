"""Test tools: a throwaway project, and a stand-in model API to run a real host with no account."""

from mnema.testing.clone import Clone, Person, Result
from mnema.testing.exchange import Dialect, Reply, Request, Response, Say, ToolCall
from mnema.testing.standin import StandIn

__all__ = ["Dialect", "Reply", "Request", "Response", "Say", "StandIn", "ToolCall"]
__all__ += ["Clone", "Person", "Result"]
