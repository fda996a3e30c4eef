# no-lockfiles/no_lockfiles/__init__.py
from mnema.plugin import Answer, Snippet, hookimpl


@hookimpl
def mnema_session_open():
    return Answer(snippets=[Snippet("Lock files change only through the package manager.")])


@hookimpl
def mnema_before_write(moment, context):
    for path in filter(None, map(context.relative, moment.paths)):
        if path.endswith(".lock"):
            return Answer("refuse", f"{path} is generated; run the package manager instead.")
    return None
