"""A language server that shows a person what their agents are told. See docs/guides/editors.md."""
