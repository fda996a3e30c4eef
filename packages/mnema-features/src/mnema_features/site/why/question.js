// Decides whether what was typed is a path, a command or only words, and answers it.

const citedIn = ({ rules, maybe, companions }) => [...rules, ...maybe, ...companions.flatMap((one) => one.rules)];
const isKnownProgram = (word) =>
  [...Object.keys(SHELL.HAS_ACTIONS), ...Object.keys(SHELL.VALUED), ...SHELL.WRITERS, ...SHELL.WRAPPERS].includes(word);

// The answers to show. Plain words get one only if a rule names them, or they find nothing else.
function answersTo(line, all, wordsFound) {
  const typed = line.trim();
  if (typed.startsWith("$ ")) return [whyCommand(typed.slice(2).trim(), all)];
  const [first, ...rest] = namesIn(typed);
  if (!first) return [];
  const [asPath, asCommand] = [whyPath(typed, all), whyCommand(typed, all)];
  const spellsIt = ([start]) => (rest.length ? /\s/.test(start) : start && !/^\*+$/.test(start));
  const named = [
    citedIn(asPath).some((rule) => addressesOf(rule).some(spellsIt)) && asPath,
    citedIn(asCommand).length && asCommand,
  ].filter(Boolean);
  if (!rest.length) {
    const isPath = /[/.]/.test(typed) || (!wordsFound && !named.length);
    return unique(isPath ? [asPath, ...named] : named);
  }
  if (named.length) return named;
  const hasSyntax = /\s-|[|&;<>$`=]/.test(typed);
  if (first.includes("/") && !hasSyntax) return [asPath];
  return hasSyntax || typed.includes("/") || (!wordsFound && isKnownProgram(first)) ? [asCommand] : [];
}
