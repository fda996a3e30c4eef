// Checks the record and the page, and says what was found: in full at the top, and always in the bar.

const MAX_PROBLEMS = 20;
const MAX_NAMED = 3;
const SEALS = { checking: "Checking…", verified: "Verified", partial: "Partly signed", unable: "Cannot check", failed: "Not verified" };

const cardOf = (id) => all(".decision").find((card) => keyParts(card)[0] === id);

// Each of the `problems` has its `words`, and may have the `id` and `name` of a decision.
function announce(state, headline, detail, problems = []) {
  const [verdict, seal, bar] = ["#verdict", "#seal", ".bar"].map((selector) => document.querySelector(selector));
  if (state === "failed") raiseAlarm(bar, headline, problems);
  const lines = problems.slice(0, MAX_PROBLEMS).map(({ words }) => words);
  if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more`);
  if (seal) seal.textContent = SEALS[state];
  verdict?.querySelector("strong")?.replaceChildren(headline);
  verdict?.querySelector("p")?.replaceChildren(detail);
  verdict?.querySelector("ul")?.replaceChildren(...lines.map((line) => make("li", {}, spelt(line))));
  for (const element of [verdict, seal]) element?.setAttribute("data-state", state);
}

// The alarm is made here, and the bar put back in its place, since the page is not to be trusted.
function raiseAlarm(bar, headline, problems) {
  const named = [...grouped(problems.filter(({ name }) => name), ({ name }) => name)];
  const names = named.slice(0, MAX_NAMED).map(([name, [{ id, words, how }]]) => {
    const card = cardOf(id);
    return make("span", { title: words }, make(card ? "a" : "b", card ? { href: `#${card.id}` } : {}, spelt(name)), ` is ${how}.`);
  });
  const more = named.length > MAX_NAMED && make("span", {}, `And ${named.length - MAX_NAMED} more.`);
  const alarm = make("p.alarm", { role: "alert" }, make("strong", {}, `${headline}.`), names, more, make("a", { href: "#verdict" }, "Details"));
  const isSound = bar?.parentElement === document.body && bar.cloneNode().outerHTML === '<div class="bar"></div>';
  if (isSound) bar.append(alarm);
  else document.body.prepend(make("div.bar", {}, alarm));
}

let shownPercent = null;

function showProgress(share) {
  const percent = Math.floor(share * 100);
  if (percent === shownPercent) return;
  shownPercent = percent;
  const seal = document.getElementById("seal");
  if (seal) withProperties(seal, { done: `${percent}%` }).textContent = `Checking… ${percent}%`;
}

// A difference in words. A decision is named as the record has it, not as the page does.
function described({ list, key, how }, decisions) {
  const parts = JSON.parse(key) ?? [];
  const id = list === "rules" ? parts[1] : parts[0];
  const item = ["decisions", "rules", "timeline", "chains"].includes(list) && decisions.get(id);
  const name = item && `${labelOf(item)} ${item.title.slice(0, 80)}`;
  const subject = list === "rules" && item ? `${name}, ${parts.slice(2).join(" ")}` : name || parts.join(" ");
  return { id, name, how, words: `${list}: ${how} ${key ? subject : "text"}` };
}

// The decision that a stored line is about, if that can still be read. Only the page can name it.
function decisionAt(where, files) {
  try {
    const [path, line] = where.split(":");
    const id = JSON.parse(atob(files[path]).split("\n")[line - 1]).event.subject;
    return { id, name: cardOf(id).querySelector("h3").textContent.slice(0, 90), how: "altered" };
  } catch {
    return {};
  }
}

async function checkPage(shown, report) {
  if (!(await canVerify())) {
    const why = "It offers no Ed25519 here: that takes a recent browser, and HTTPS or a local file.";
    return announce("unable", "This browser cannot check the record", why);
  }
  const files = JSON.parse(document.getElementById("files").textContent);
  const record = await verifyRecord(files, report);
  if (record.problems.length) {
    const problems = record.problems.map(({ where, message }) => ({ words: `${where}: ${message}`, ...decisionAt(where, files) }));
    const detail = `The record in this page is ${record.level}. Do not rely on anything below.`;
    return announce("failed", "The record does not verify", detail, problems);
  }
  const { lists, decisions } = await expectedLists(record, document.getElementById("as-of").dateTime);
  const found = await differences(shown, lists);
  if (found.length) {
    for (const { element } of found) element?.classList.add("differs");
    const detail = "The record verifies, but what is shown below is not what it says.";
    return announce("failed", "This page does not match its record", detail, found.map((one) => described(one, decisions)));
  }
  const signed = counted(record.events - record.unsigned, "event");
  const detail = `${signed} signed, ${counted(record.keys, "key")}. The lists below match them.`;
  if (!record.unsigned) return announce("verified", "Verified in this browser", detail);
  const rest = `Left out for lack of a signature: ${counted(record.unsigned, "event")}.`;
  announce("partial", "Verified, but not fully signed", `${detail} ${rest}`);
}
