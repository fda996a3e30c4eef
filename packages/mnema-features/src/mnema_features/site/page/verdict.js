// Runs the checks when the page opens, and says what they found.

const MAX_PROBLEMS = 20;

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const inAscii = (text) =>
  text.replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

function announce(state, headline, detail, problems = []) {
  const verdict = document.getElementById("verdict");
  const lines = problems.slice(0, MAX_PROBLEMS);
  if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more`);
  verdict.querySelector("strong").textContent = headline;
  verdict.querySelector("p").textContent = detail;
  verdict.querySelector("ul").replaceChildren(
    ...lines.map((line) => Object.assign(document.createElement("li"), { textContent: inAscii(line) })),
  );
  verdict.dataset.state = state;
}

async function checkPage(shown) {
  if (!(await canVerify())) {
    const why = "It offers no Ed25519 here: that takes a recent browser, and HTTPS or a local file.";
    return announce("unable", "This browser cannot check the record", why);
  }
  const record = await verifyRecord(JSON.parse(document.getElementById("files").textContent));
  if (record.problems.length) {
    const problems = record.problems.map(({ where, message }) => `${where}: ${message}`);
    const detail = `The record in this page is ${record.level}. Do not rely on anything below.`;
    return announce("failed", "The record does not verify", detail, problems);
  }
  const now = document.getElementById("as-of").dateTime;
  const found = differences(shown, expectedLists(record, now));
  if (found.length) {
    for (const { element } of found) element?.classList.add("differs");
    const problems = found.map(({ list, key, how }) => `${list}: ${how} ${key ?? "text"}`);
    const detail = "The record verifies, but what is shown below is not what it says.";
    return announce("failed", "This page does not match its record", detail, problems);
  }
  const signed = counted(record.events - record.unsigned, "event");
  const detail = `${signed} signed, ${counted(record.keys, "key")}. The lists below match them.`;
  if (!record.unsigned) return announce("verified", "Verified in this browser", detail);
  const rest = `Left out for lack of a signature: ${counted(record.unsigned, "event")}.`;
  announce("partial", "Verified, but not fully signed", `${detail} ${rest}`);
}

announce("checking", "Checking the record…", "Hashes, signatures and enrolment, in this browser.");
// The lists are read before a filter can hide any of their rows.
checkPage(shownLists()).catch((error) =>
  announce("failed", "The check could not finish", "Nothing below is verified.", [String(error)]),
);
startFilters();
