// A rule's terms. The scripts in this folder answer as `mnema why` does, and never touch the page.
// RELATIONS, OPTIONS, JUDGE and SHELL come from tables.py.

const VERDICTS = ["refuse", "ask", "governs", "none"];
const ADDITIONS = ["example", "instead", "paired"];

const strictest = (verdicts) => VERDICTS.find((verdict) => verdicts.includes(verdict)) ?? "none";
const isSet = (value) => value === true || value?.length > 0;
const unique = (values) => [...new Set(values)];

// Null if they hold anything that is not known.
function readTerms(stored) {
  const fits = {
    str: (value) => typeof value === "string",
    bool: (value) => typeof value === "boolean",
    tuple: (value) => Array.isArray(value) && value.every((part) => typeof part === "string"),
  };
  try {
    const terms = JSON.parse(stored);
    const isKnown = ([name, value]) => Object.hasOwn(OPTIONS.types, name) && fits[OPTIONS.types[name]](value);
    return terms.target && Object.entries(terms).every(isKnown) ? terms : null;
  } catch {
    return null;
  }
}

const termsOf = (rel, target) => (RELATIONS.get(rel).has_terms ? readTerms(target) : { target });

// A plain rule is also stored beside one that only adds advice or pairing, for earlier releases.
function withoutTwins(links) {
  const twins = links.flatMap(({ rel, target }) => {
    const terms = rel.endsWith("-narrowed") && readTerms(target);
    const narrows = (name) => name !== "target" && !ADDITIONS.includes(name) && isSet(terms[name]);
    return terms && !Object.keys(terms).some(narrows) ? [[rel.replace(/-narrowed$/, ""), terms.target]] : [];
  });
  return links.filter((link) => !twins.some(([rel, target]) => link.rel === rel && link.target === target));
}

// The rule that an item in force makes with a link, or null. One that is off only governs.
function ruleOf(id, rel, target, off) {
  const terms = RELATIONS.has(rel) && termsOf(rel, target);
  if (!terms) return null;
  const { about, verdict, needs_plugin: needsPlugin } = RELATIONS.get(rel);
  return { id, rel, terms, about, needsPlugin, verdict: off ? "governs" : verdict };
}
