"""`mnema approve`: the pause for a person, in hosts that cannot ask by themselves."""

from mnema import text
from mnema.errors import MnemaError
from mnema.policy import approvals
from mnema.policy.writes import Guard, approval
from mnema.project.actor import Actor
from mnema.project.project import Project
from mnema.project.text_checks import content
from mnema.project.transaction import Transaction, new_id
from mnema.project.wording import named
from mnema.sdk.addresses import locate
from mnema.sdk.results import WriteResult
from mnema_features.rules.why import command_rulings


def approve(project: Project, actor: Actor, path: str, cwd: str) -> WriteResult:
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
        with Transaction(ruling.project, actor) as transaction:
            for item in dict.fromkeys(rule.item for rule in ruling.binding()):
                payload = {"target": ruling.path, "rel": approvals.APPROVES}
                transaction.add(
                    "private", "knowledge.linked", approvals.subject(item.id, id), payload
                )
                notes.append(f"It passes {named(item)}.")
    said = f"Approved {text.line(', '.join(each.path for each in held))} for {approvals.MINUTES} minutes."
    return WriteResult(id, said, scope="private", notes=list(dict.fromkeys(notes)))
