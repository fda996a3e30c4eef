"""One module or package per capability: its operations and its hook implementations."""
