"""The fields of JSON results, and where they break the released ones."""

from collections import defaultdict

TOP = "."
# Objects whose keys are data, such as a count for each path.
MAPS = ("broken", "captured", "captured_this_week", "kinds", "most_edited")
TYPE_NAMES = {
    dict: "object",
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    type(None): "null",
}
EMPTY_LIST = "[]"


def describe(results):
    """Map each command or tool to the objects in its results, and their keys to their types.

    An object is named by its path, such as `.trees[].notes[]`. A type reads `null|string[]`.
    """
    seen = defaultdict(lambda: defaultdict(lambda: defaultdict(set)))
    for name, result in results:
        types = _types(result, "", seen[name])
        if types != {"object"}:
            seen[name]["result"]["is"] |= types
    return {
        name: {
            path: {key: _join(types) for key, types in keys.items()}
            for path, keys in sorted(objects.items())
        }
        for name, objects in sorted(seen.items())
    }


def _types(value, path, objects):
    """A value's types. The keys of the objects in it are added to `objects`."""
    if isinstance(value, list):
        inner = {name for item in value for name in _types(item, f"{path}[]", objects)}
        return {f"{name}[]" for name in inner} or {EMPTY_LIST}
    if isinstance(value, dict):
        is_map = path.rpartition(".")[2] in MAPS
        for key, item in value.items():
            field = "*" if is_map else key
            objects[path or TOP][field] |= _types(item, f"{path}.{field}", objects)
    return {TYPE_NAMES[type(value)]}


def _join(types):
    if any(name.endswith(EMPTY_LIST) for name in types - {EMPTY_LIST}):
        types = types - {EMPTY_LIST}
    return "|".join(sorted(types))


def breaks(released, current):
    """Each field of one command or tool that is gone, or has another type."""
    for path, keys in released.items():
        for key, before in keys.items():
            after = current.get(path, {}).get(key)
            field = f"{path.removesuffix(TOP)}.{key}"
            if after is None:
                yield f"{field} is gone"
            elif not _same_type(before, after):
                yield f"{field} was {before}, and is {after}"


def _same_type(before, after):
    # A field that was only ever null or empty has not shown what it holds.
    if before == "null":
        return "null" in after.split("|")
    if before == EMPTY_LIST:
        return all(name.endswith(EMPTY_LIST) for name in after.split("|"))
    return before == after
