// What must change together with a path.

const WILDCARD = /((?<![^/])\*\*\/|(?<![^/])\*\*$|\*)/g;

const addressOf = (rule) => addressesOf(rule)[0].join("/") || ".";
const shapeOf = (rule) => String(addressOf(rule).match(WILDCARD) ?? "");

// What an address's wildcards take of a path, each as much as it can. Null if it does not match.
function takenBy(address, path) {
  const parts = address.split(WILDCARD);
  const fits = { "**/": /^(.*\/)?$/s, "**": /^/, "*": /^[^/]*$/ };
  const failed = new Set();
  const from = (index, at) => {
    if (index === parts.length) return at === path.length || path[at] === "/" ? [] : null;
    if (index % 2 === 0) return path.startsWith(parts[index], at) ? from(index + 1, at + parts[index].length) : null;
    if (failed.has(`${index} ${at}`)) return null;
    for (let end = path.length; end >= at; end--) {
      const rest = fits[parts[index]].test(path.slice(at, end)) && from(index + 1, end);
      if (rest) return [path.slice(at, end), ...rest];
    }
    failed.add(`${index} ${at}`);
    return null;
  };
  return from(0, 0);
}

// What a change at one address leaves owing on another side.
function owed(path, cause, side, touched) {
  const pairs = (rule) => (rule.terms.paired || cause.terms.paired) && shapeOf(rule) && shapeOf(rule) === shapeOf(cause);
  if (!side.some(pairs)) return side.some((rule) => touched.includes(rule)) ? [] : side.map(addressOf);
  return side.filter(pairs).flatMap((rule) => {
    const taken = takenBy(addressOf(cause), path.join("/"));
    const twin = taken ? split(addressOf(rule).replace(WILDCARD, () => taken.shift())) : [];
    const changed = touched.includes(rule) && twin.every((part, at) => part === path[at]);
    return twin.length && !changed && ruleCovers(rule, twin) ? [twin.join("/")] : [];
  });
}

// For each item that says so, its companion rules and the addresses that are missing.
function companionsOf(path, all) {
  const placed = all.filter((rule) => ["path", "companion"].includes(rule.about) && addressesOf(rule).length);
  return [...grouped(placed, (rule) => rule.id)].flatMap(([id, own]) => {
    const rules = own.filter((rule) => rule.about === "companion");
    const sides = [own.filter((rule) => rule.about === "path"), ...rules.map((rule) => [rule])];
    const over = own.filter((rule) => ruleCovers(rule, path));
    const depth = (rule) => addressesOf(rule)[0].length;
    const touched = over.filter((rule) => over.every((other) => depth(other) <= depth(rule)));
    const missing = touched
      .filter((cause) => !cause.terms["one-way"])
      .flatMap((cause) => sides.flatMap((side) => (side.includes(cause) ? [] : owed(path, cause, side, touched))));
    return missing.length ? [{ id, rules, missing: unique(missing) }] : [];
  });
}
