# toy/toy_adapter/__init__.py
from mnema.plugin import BeforeWrite, Call, Host, Session, SessionOpen, Setting, hookimpl


class Toy(Host):
    name = "toy"
    title = "Toy"
    shell_variables = ("TOY_AGENT",)
    channels = ("opening", "refusal", "rules")

    def read(self, payload):
        session = Session(payload.get("id", ""), payload.get("dir", "."))
        if payload.get("on") == "start":
            return Call(session, [SessionOpen()])
        if payload.get("on") == "save":
            return Call(session, [BeforeWrite((payload["file"],))])
        return None

    def write(self, payload, reply):
        if reply.verdict:
            return {"stop": reply.reason}
        return {"say": reply.text} if reply.text else None

    def settings(self, site):
        return [Setting(".toy/config.json", ("run",), {"command": site.hook}, listed=True)]

    def example(self, path, cwd):
        return {"on": "save", "dir": cwd, "file": path}


@hookimpl
def mnema_register_hosts(register):
    register(Toy())
