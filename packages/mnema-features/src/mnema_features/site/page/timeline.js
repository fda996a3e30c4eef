// Draws the timeline and its overview, from the dates on the cards.

const DAY = 86_400_000;
const OVERVIEW_FROM = 12;
const MAX_BARS = 60;
const STATE_AFTER = new Map([
  ["restored", "accepted"],
  ["reopened", "proposed"],
  ...["accepted", "rejected", "superseded", "retired"].map((state) => [state, state]),
]);

const timeIn = (element) => Date.parse(element?.querySelector("time")?.dateTime);
const dayOf = (time) => new Date(time).toISOString().slice(0, 10);
const recordedAt = (card) => Date.parse(card.querySelector(":scope > .byline time:not(.claim *)")?.dateTime) || 0;
const claimedAt = (card) => timeIn(card.querySelector(".claim"));
const datedAt = (card) => claimedAt(card) || recordedAt(card);

// A decision's states, each with its start. What an import did is placed by the documents' dates.
function lifeOf(card) {
  const life = [{ state: "proposed", from: datedAt(card) }];
  for (const step of all(".step", card)) {
    const state = STATE_AFTER.get(step.querySelector("b")?.textContent);
    const successor = document.getElementById(step.querySelector(".reference")?.hash?.slice(1))?.closest(".decision");
    const importedThen = [successor, card].find((one) => one && claimedAt(one) && recordedAt(one) === timeIn(step));
    const from = importedThen ? claimedAt(importedThen) : timeIn(step) || 0;
    if (state) life.push({ state, from: Math.max(from, life.at(-1).from) });
  }
  // Nothing says that a document waited from its own date until it was settled here.
  if (claimedAt(card) && life.length > 1) life[0].state = "claimed";
  return life;
}

function withProperties(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(`--${name}`, value);
  return element;
}

// A ring marks a document's date, and a dot the last change that was recorded.
function laneOf(life, card) {
  const at = (name, from, to = from) => withProperties(make(`i.${name}`), { from: from / DAY, to: to / DAY });
  const [first, last] = [life[0].from, life.at(-1).from];
  const end = ["in force", "proposed"].includes(card.dataset.tone) ? Number.MAX_SAFE_INTEGER : last;
  const stretches = life.map(({ state, from }, index) => at(state, from, life[index + 1]?.from ?? end));
  const marks = [claimedAt(card) && at("ring", first), (!claimedAt(card) || last > first) && at("dot", last)];
  return make("span.lane", { ariaHidden: "true" }, stretches, marks);
}

// Equal stretches of the calendar from one time to another, as few as MAX_BARS allows.
function periodsOver(first, last) {
  if (last - first < (MAX_BARS - 1) * DAY) {
    const start = Math.floor(first / DAY) * DAY;
    return Array.from({ length: Math.floor((last - start) / DAY) + 1 }, (_, at) => start + at * DAY).map((from) => ({
      from,
      to: from + DAY,
      name: dayOf(from),
    }));
  }
  const monthOf = (time) => new Date(time).getUTCFullYear() * 12 + new Date(time).getUTCMonth();
  const startOf = (month) => new Date(0).setUTCFullYear(0, month, 1);
  const size = [1, 3, 12, 120, 2400].find((months) => (monthOf(last) - monthOf(first)) / months < MAX_BARS - 1);
  const periods = [];
  for (let month = monthOf(first) - (monthOf(first) % size); month <= monthOf(last); month += size) {
    const year = Math.floor(month / 12);
    const names = { 1: dayOf(startOf(month)).slice(0, 7), 3: `${year} Q${(month % 12) / 3 + 1}`, 12: `${year}` };
    periods.push({ from: startOf(month), to: startOf(month + size), name: names[size] ?? `${year} to ${year + size / 12 - 1}` });
  }
  return periods;
}

function overviewOf(lives, choose) {
  const starts = lives.map(({ life }) => life[0].from).sort((a, b) => a - b);
  const periods = periodsOver(starts[0], starts.at(-1));
  const inside = periods.map(({ from, to }) => lives.filter(({ life }) => from <= life[0].from && life[0].from < to));
  const most = Math.max(...inside.map((some) => some.length));
  const bars = periods.map((period, at) => {
    const title = `${period.name}: ${counted(inside[at].length, "decision")}`;
    const parts = [...grouped(inside[at], ({ row }) => row.dataset.tone)].sort(([a], [b]) => (a < b ? -1 : 1));
    const button = make("button", { type: "button", title, ariaLabel: title, disabled: !inside[at].length });
    button.append(...parts.map(([tone, some]) => withProperties(toned(make("i"), tone), { share: some.length / most })));
    button.addEventListener("click", () => choose(period));
    return button;
  });
  const caption = `The tallest bar is ${counted(most, "decision")}. Choose a bar to zoom in.`;
  const ends = make("p", {}, make("span", {}, periods[0].name), make("span", {}, caption), make("span", {}, periods.at(-1).name));
  return periods.length > 1 ? [make("div.bars", {}, bars), ends] : [];
}

// Returns the function that redraws it for the cards that the filter keeps.
async function startTimeline(cards, choosePeriod) {
  const list = document.querySelector("[data-list=timeline]");
  if (!list) return () => {};
  const lives = [];
  for (const row of all(".life", list)) {
    const card = cards.get(keyParts(row)[0]);
    if (!card) continue;
    const life = lifeOf(card);
    row.append(laneOf(life, card));
    lives.push({ row, card, life });
    await paced();
  }
  const [overview, axis, legend] = [make("div.overview"), make("span.ticks"), make("span.legend")];
  const built = Date.parse(document.getElementById("as-of").dateTime);
  list.before(overview);
  list.after(make("div.axis", {}, legend, axis));

  return (isKept) => {
    for (const { row, card } of lives) row.classList.toggle("filtered", !isKept(card));
    const kept = lives.filter(({ card }) => isKept(card));
    overview.replaceChildren(...(kept.length >= OVERVIEW_FROM ? overviewOf(kept, choosePeriod) : []));
    if (!kept.length) return;
    const times = kept.flatMap(({ life }) => life.map(({ from }) => from)).sort((a, b) => a - b);
    const [first, last] = [times[0], times.at(-1)];
    // The axis reaches the day of the build, unless that would crowd several decisions together.
    const span = (built > last && (kept.length === 1 || built - last < last - first) ? built : last) - first;
    withProperties(list, { first: first / DAY, span: Math.max(span, 1) / DAY });
    const ticks = span < DAY ? unique([first, first + span].map(dayOf)) : [0, 0.5, 1].map((share) => dayOf(first + span * share));
    axis.replaceChildren(...ticks.map((tick) => make("span", {}, tick)));
    const tones = unique(kept.map(({ row }) => row.dataset.tone)).sort();
    const hasClaims = kept.some(({ card }) => claimedAt(card));
    legend.replaceChildren(...tones.map((tone) => toned(make("span", {}, tone), tone)));
    if (hasClaims) legend.append(make("span.claimed", {}, "as its document claims"));
  };
}
