"""Writes ADRs, and reads what became of them."""


def write(project, name, status="Accepted", why="Because.", files=None, title=None):
    matter = f"---\nfiles: {files}\n---\n" if files else ""
    heading = title or name.rpartition("-")[2]
    body = f"# {heading}\n\n## Status\n\n{status}\n\n## Decision\n\n{why}\n"
    project.write(f"adr/{name}.md", matter + body)


def imported(project, *args):
    return project.json("decision", "import", *args)["files"]


def actions(project, *args):
    return [file["action"] for file in imported(project, *args)]


def states(project):
    return {one["adr"]: one["state"] for one in project.json("decision", "list")["decisions"]}


def linked(project, name, rel="governs"):
    return {link["target"] for link in project.json("show", name)["links"] if link["rel"] == rel}
