"""`mnema approve`: the pause for a person, in hosts that cannot ask by themselves."""

from mnema import text
from mnema.errors import MnemaError
from mnema.features.addresses import locate
from mnema.features.why import command_rulings
from mnema.features.written import Written, named
from mnema.project import grants
from mnema.project.act import new_id
from mnema.project.actor import Actor
from mnema.project.guard import Guard, approval
from mnema.project.screen import content
from mnema.project.trees import Project


def approve(project: Project, actor: Actor, path: str, cwd: str) -> Written:
    """Let writes at or under a path, or else a command, pass the rules that now ask about it."""
    path = content("path", path)
    actor.must_be_person("Approving a held write", approval(path))
    rulings = Guard.over(project.require()).judge(locate(project, path, cwd), cwd, project)
    if commanded := command_rulings(project, path, cwd):
        rulings = commanded if any(each.command for each in commanded) else rulings
    if rulings and rulings[0].verdict == "refuse":
        raise MnemaError(f"an approval never lifts a refusal. {rulings[0].explain()}")
    if not (held := [each for each in rulings if each.verdict == "ask"]):
        raise MnemaError(f"no rule asks about {text.line(path)}, so there is nothing to approve")
    id, notes = new_id(), []
    for ruling in held:
        with ruling.project.act(actor) as act:
            for item in dict.fromkeys(rule.item for rule in ruling.binding()):
                payload = {"target": ruling.path, "rel": grants.APPROVES}
                act.add("private", "knowledge.linked", grants.subject(item.id, id), payload)
                notes.append(f"It passes {named(item)}.")
    said = (
        f"Approved {text.line(', '.join(each.path for each in held))} for {grants.MINUTES} minutes."
    )
    return Written(id, said, scope="private", notes=list(dict.fromkeys(notes)))
