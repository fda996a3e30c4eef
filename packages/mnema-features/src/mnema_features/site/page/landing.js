// Keeps a fragment's card in view. Cards out of sight have only an estimated height, and text is
// rendered after the page loads, so where a browser first scrolls to is not where the card ends up.

let held = null;

const aimedAt = () => document.getElementById(location.hash.slice(1));
const letGo = () => (held = null);

function land() {
  const target = aimedAt();
  held = target?.closest(".decision") ?? target;
  if (held?.matches(".decision")) unfold(held);
  // A position that is remembered in pixels would lead to another card.
  history.scrollRestoration = held ? "manual" : "auto";
  held?.scrollIntoView();
}

function startLanding() {
  const bar = document.querySelector(".bar");
  const observer = new ResizeObserver(() => {
    withProperties(document.documentElement, { bar: `${bar.offsetHeight}px` });
    held?.scrollIntoView();
  });
  for (const element of all(".masthead, .bar, main")) observer.observe(element);
  for (const kind of ["wheel", "touchstart", "pointerdown", "keydown"]) addEventListener(kind, letGo, { passive: true });
  // Dragging the scroll bar sends none of those in some browsers.
  addEventListener("scroll", () => requestAnimationFrame(letGoIfLeft), { passive: true });
  land();
}

function letGoIfLeft() {
  const box = held?.getBoundingClientRect();
  if (box && document.readyState === "complete" && (box.bottom < 0 || box.top > innerHeight)) letGo();
}

// From now on, a link or the history that leads to something filtered out clears the filter.
function followLinks(clearFilters) {
  const reveal = () => {
    if (aimedAt()?.closest(".filtered")) clearFilters();
    land();
  };
  addEventListener("hashchange", reveal);
  document.addEventListener("click", ({ target }) => {
    if (target.closest("a")?.getAttribute("href") === location.hash) reveal();
  });
  if (held) land();
}
