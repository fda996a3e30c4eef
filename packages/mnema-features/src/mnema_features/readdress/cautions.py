"""What a person should know of a move: what it loosens, and what it cannot follow."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from mnema.sdk import NARROWED, Item, Link, Project, git, listing, paths, rels, rules, text
from mnema_features.links.permissions import command
from mnema_features.readdress import git_renames
from mnema_features.readdress.plan import Plan, files_left
from mnema_features.readdress.rename import Rename, is_within

MAX_NAMED = 3
# Whether a rule covers a path.
Reach = Callable[[paths.Segments], bool]


def cautions(project: Project, rename: Rename, plan: Plan) -> list[str]:
    """Each in a sentence. Ask before the move is written."""
    return list(
        dict.fromkeys(
            [
                *_uncovered(project, rename, plan),
                *_left(project, plan),
                *_in_commands(project, rename),
                *_unreadable(project, rename),
            ]
        )
    )


def _uncovered(project: Project, rename: Rename, plan: Plan) -> Iterator[str]:
    """The rules that reach a file now, or did at its old path, and will not after the move."""
    registry, fold_case = project.registry, rules.ignores_case(project.root)
    arrived = list((listing.matching if "*" in rename.new else listing.files)(project, rename.new))
    staying, moving = files_left(project, rename), {step.item.id for step in plan.steps}
    # Before the files have moved, all that can be known is where they would go.
    pairs = [(rename.backward(path), path) for path in arrived]
    pairs = pairs or [(path, rename.forward(path)) for path in staying] or [rename]
    names = [name for name in registry.rule_rels() if _is_on_files(project, name)]
    near = [rule for rule in rules.every(project, names) if _comes_near(rule, rename, fold_case)]
    afterwards: dict[tuple[str, str], list[Reach]] = {}
    for rule in near:
        moves = rule.item.id in moving and rule.scope != "inherited"
        terms = rename.terms(project, rule.rel, rule.terms) if moves else rule.terms
        reach = _reach(rule._replace(terms=terms), fold_case)
        afterwards.setdefault((rule.item.id, rule.rel), []).append(reach)
    unguarded: dict[str, set[str]] = {}
    for rule in near:
        said, moves = f"{rule.item.label} {rule.effect}", rule.item.id in moving
        reach, kept = _reach(rule, fold_case), afterwards[rule.item.id, rule.rel]
        lost = partial(_lost, reach, kept)
        # Most rules move with all their files, and need no look at each.
        is_inside = all(is_within(address, rename.old) for address in rule.addresses)
        follows = moves and is_inside and rule.scope != "inherited" and not rule.terms.options()
        if not follows and (gone := lost(pairs)):
            gone = [rename.new] if len(gone) == len(pairs) else gone
            advice = _to_extend(project, rule, gone[0]) if len(gone) == 1 else ""
            yield f"{said}. That does not follow the rename to {_some(gone)}.{advice}"
        if moves and registry.is_protected(rule.rel):
            spared = lost((path, path) for path in arrived if rule.terms.excepted)
            if freed := _there_before(project, rename, spared):
                yield f"This loosens a guard: {said}, and once moved it leaves out {_some(freed)}."
            if left := lost((path, path) for path in staying):
                unguarded.setdefault(rule.item.label, set()).update(left)
    if unguarded:
        files = sorted(set[str]().union(*unguarded.values()))
        yield (
            f"This loosens what {_some([*unguarded])} guards, since files are still at "
            f"{text.line(rename.old)}: {_some(files)}."
        )


def _reach(rule: rules.Rule, fold_case: bool) -> Reach:
    """As `Rule.covers`, but quick for many paths."""
    addresses = paths.Addresses(map(paths.split, rule.addresses), fold_case)
    return lambda path: bool(addresses.covering(path)) and not rule.terms.spares(path, fold_case)


def _lost(before: Reach, after: list[Reach], pairs: Iterable[tuple[str, str]]) -> list[str]:
    """Of each old and new path, the new one, if the old was reached and the new is not."""
    reached = (new for old, new in pairs if before(paths.split(old)))
    return [new for new in reached if not any(reach(paths.split(new)) for reach in after)]


def _there_before(project: Project, rename: Rename, files: list[str]) -> list[str]:
    """Of some files at the new address, those in HEAD that did not come from the old one."""
    try:
        committed = git.listing(project.root, "HEAD", rename.new) if files else {}
    except git.GitError:
        return []
    came = {*git_renames.committed(project.root, [rename.old]).values()} if committed else set()
    return [path for path in files if path in committed and path not in came]


def _comes_near(rule: rules.Rule, rename: Rename, fold_case: bool) -> bool:
    addresses = paths.Addresses(map(paths.split, rule.addresses), fold_case)
    return any(addresses.may_hold(paths.stem(paths.split(end))) for end in rename)


def _is_on_files(project: Project, rel: str) -> bool:
    return project.registry.relation(rel).target in ("path", "content")


def _to_extend(project: Project, rule: rules.Rule, address: str) -> str:
    """The command that gives a rule one more address, if one does."""
    if rule.rel == rels.CHECK or rule.terms.spares(paths.split(address), fold_case=False):
        return ""
    if rule.is_about_content:
        terms = rule.terms._replace(within=(address,))
    else:
        terms = rule.terms._replace(target=address)
    return f" If it should: {command('link', rule.item, terms.dumps(), rule.rel, project)}"


def _left(project: Project, plan: Plan) -> Iterator[str]:
    for (item, link, _), why in plan.left:
        yield f"Not moved: {_said(project, item, link)}, since {why}."


def _in_commands(project: Project, rename: Rename) -> Iterator[str]:
    """The links whose command names the old path. Which of its words are paths is not known."""
    word = re.compile(rf"(?:^|[\s='\"])(?:\./)?{re.escape(rename.old)}(?![\w.-])")
    relations = project.registry.relations.values()
    on_commands = {rels.CHECK, *(one.name for one in relations if one.target == "command")}
    for item, link in _live_links(project, {*project.registry.rule_rels(), *on_commands}):
        if terms := project.registry.terms(link.rel, link.target):
            is_command = link.rel.removesuffix(NARROWED) in on_commands
            commands = [*terms.generated_by, *([terms.target] if is_command else [])]
            for named in filter(word.search, commands):
                yield (
                    f"The command `{text.line(named, 200)}` of {item.label} names "
                    f"{text.line(rename.old)}, and a command is not rewritten."
                )


def _unreadable(project: Project, rename: Rename) -> Iterator[str]:
    """The rules that seem to name the old path, in terms that are not known here."""
    unknown = project.undeclared_guards()
    for item, link in _live_links(project, {*unknown, *project.registry.rule_rels()}):
        is_unknown = link.rel in unknown or not project.registry.terms(link.rel, link.target)
        if is_unknown and rename.old in link.target:
            yield (
                f"Not moved: {_said(project, item, link)}, since it cannot be read here; install "
                "its plugin or upgrade mnema, then run this again."
            )


def _live_links(project: Project, names: set[str]) -> Iterator[tuple[Item, Link]]:
    trees = project.trees("public", "private")
    for link in (link for tree in trees for link in tree.links(rel=names)):
        item = project.item(link.subject, link.scope)
        if item and (item.in_force or item.state in ("proposed", "active")):
            yield item, link


def _said(project: Project, item: Item, link: Link) -> str:
    return f"{item.label} {project.registry.effect(link.rel, link.target)}"


def _some(files: list[str]) -> str:
    named = text.line(", ".join(files[:MAX_NAMED]), 300)
    return f"{named} and {len(files) - MAX_NAMED:,} more" if len(files) > MAX_NAMED else named
