// What happens when the page opens.

// How much of the progress that is shown goes to rendering the cards.
const DRAWING_SHARE = 0.3;

async function start() {
  announce("checking", "Checking the record…", "Hashes, signatures and enrolment, in this browser.");
  // The lists are read before anything is drawn into them, or a filter hides a row.
  const reading = shownLists();
  const drawing = (async () => {
    startLanding();
    await reading;
    await renderCards((share) => showProgress(share * DRAWING_SHARE));
    followLinks(await startFilters());
  })();
  // A page too altered to draw is still checked, so that the verdict can say what differs.
  const [drawn] = await Promise.allSettled([drawing]);
  await checkPage(await reading, (share) => showProgress(DRAWING_SHARE + share * (1 - DRAWING_SHARE)));
  if (drawn.reason && !document.querySelector(".alarm")) throw drawn.reason;
}

start().catch((error) =>
  announce("failed", "The check could not finish", "Nothing below is verified.", [{ words: String(error) }]),
);
