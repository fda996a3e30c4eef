// The verdict on a write to a path.

// Null for a path that only a checkout can place: an absolute one, or one that leaves the root.
function segments(path) {
  if (path.startsWith("/")) return null;
  const parts = [];
  for (const part of path.normalize("NFC").split("/")) {
    if (part === ".." && parts.pop() === undefined) return null;
    if (!["", ".", ".."].includes(part)) parts.push(part);
  }
  return parts;
}

// An exception or a pattern's address, which the judge reads as text from the root.
function split(address) {
  const parts = [];
  for (const part of address.split("/")) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts;
}

function nameMatches(pattern, name) {
  const [first, ...middle] = pattern.split("*");
  if (!middle.length) return pattern === name;
  const last = middle.pop();
  const end = name.length - last.length;
  let at = first.length;
  if (at > end || !name.startsWith(first) || !name.endsWith(last)) return false;
  return middle.every((piece) => {
    const found = name.indexOf(piece, at);
    at = found + piece.length;
    return found >= 0 && at <= end;
  });
}

// How many of the path's segments each match of the address takes.
function matchLengths(address, path) {
  let lengths = [0];
  for (const part of address) {
    lengths =
      part === "**"
        ? [...path.keys(), path.length].filter((length) => length >= lengths[0])
        : lengths.filter((at) => at < path.length && nameMatches(part, path[at])).map((at) => at + 1);
  }
  return lengths;
}

const covers = (address, path) => matchLengths(address, path).length > 0;

function addressesOf({ about, terms }) {
  if (about !== "content") return [segments(terms.target)].filter(Boolean);
  return ([terms.in, terms.on].find(isSet) ?? ["."]).map(split);
}

function ruleCovers(rule, path, spelt = (parts) => parts) {
  const { extensions, exact, target, except = [] } = rule.terms;
  const name = (path.join("/") || ".").toLowerCase();
  // git's own lock files are not what `**/*.lock` means.
  const addresses = addressesOf(rule).filter((address) => path[0] !== ".git" || !address[0]?.includes("*"));
  const reaches = (address) => covers(spelt(address), spelt(path));
  if (isSet(extensions) && !extensions.some((extension) => name.endsWith(extension))) return false;
  if (exact && !matchLengths(spelt(segments(target) ?? []), spelt(path)).includes(path.length)) return false;
  return addresses.some(reaches) && !except.map(split).some(reaches);
}

// `rules` surely apply and those in `maybe` might. Each of the `doubts` says what else might.
// The verdict is null unless it is the same whichever of those hold.
function answer(kind, subject, { rules = [], maybe = [], doubts = [], ...rest }) {
  // Until a write's text is known, a rule about content only governs.
  const verdictOf = (some) => strictest(some.map((rule) => (rule.about === "content" ? "governs" : rule.verdict)));
  const [least, most] = [verdictOf(rules), verdictOf([...rules, ...maybe])];
  const verdict = rest.cause ? "refuse" : least === "refuse" || (least === most && !doubts.length) ? least : null;
  const depth = (rule) => (rule.terms.target === "." ? 0 : rule.terms.target.split("/").length);
  const rank = (rule) => VERDICTS.indexOf(verdictOf([rule]));
  rules.sort((a, b) => rank(a) - rank(b) || depth(b) - depth(a));
  return { kind, subject, verdict, least, most, rules, maybe, doubts, companions: [], ...rest };
}

function generalDoubts(all, pluginsJudge) {
  return [
    (pluginsJudge || all.some((rule) => rule.about === "text")) && "A plugin has a say, and its code is not here.",
    JUDGE.unsigned && "The record has unsigned events, and a guard among them would bind.",
  ].filter(Boolean);
}

function whyPath(typed, all) {
  const path = /^~|^[a-z]:[\\/]|\\/i.test(typed) ? null : segments(typed);
  if (!path) {
    return answer("path", typed, { doubts: ["This page knows only paths from the project’s root, written with /."] });
  }
  const subject = path.join("/") || ".";
  const lower = (parts) => parts.map((part) => part.toLowerCase());
  if (lower(path).includes(JUDGE.folder) || covers([".git", "mnema"], path)) {
    return answer("path", subject, { path, cause: "mnema’s own files change only through its commands and tools." });
  }
  const addressed = all.filter((rule) => rule.about === "path" || rule.about === "content");
  const over = addressed.filter((rule) => ruleCovers(rule, path));
  const depends = (rule) => rule.about === "path" && (rule.needsPlugin || rule.terms["new-files"]);
  const doubts = generalDoubts(all, JUDGE.pluginsJudgeWrites);
  if (JUDGE.hookFiles.some((file) => `/${subject.toLowerCase()}`.endsWith(`/${file}`))) {
    doubts.push("A write is refused if this file holds mnema’s hook entries.");
  }
  if (addressed.some((rule) => !addressesOf(rule).length)) doubts.push("A rule’s address depends on where the checkout is.");
  return answer("path", subject, {
    path,
    doubts,
    rules: over.filter((rule) => !depends(rule)),
    maybe: over.filter(depends),
    companions: companionsOf(path, all),
    caseMatters: addressed.some((rule) => ruleCovers(rule, path, lower) !== over.includes(rule)),
  });
}
