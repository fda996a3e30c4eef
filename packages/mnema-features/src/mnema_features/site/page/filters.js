// Narrows the rules, decisions and notes by words, standing and author.

function startFilters() {
  const form = document.getElementById("filters");
  const rows = [...document.querySelectorAll("[data-filter] [data-key]")].map((element) => ({
    element,
    words: element.textContent.toLowerCase(),
    standing: element.matches(".rule") ? "in force" : element.dataset.tone,
    byAgent: element.querySelector(".agent") !== null,
  }));

  function apply() {
    const asked = new FormData(form);
    const words = asked.get("words").toLowerCase().match(/\S+/g) ?? [];
    const [standing, author] = [asked.get("standing"), asked.get("author")];
    let kept = 0;
    for (const row of rows) {
      const fits =
        words.every((word) => row.words.includes(word)) &&
        (!standing || row.standing === standing) &&
        (!author || row.byAgent === (author === "agent"));
      row.element.classList.toggle("filtered", !fits);
      kept += fits;
    }
    const narrowed = Boolean(words.length || standing || author);
    document.body.classList.toggle("narrowed", narrowed);
    form.querySelector("output").textContent = narrowed ? `${kept} of ${rows.length}` : "";
  }

  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("click", (event) => {
    const href = event.target.closest("a")?.getAttribute("href");
    if (href && document.getElementById(href.slice(1))?.matches(".filtered")) {
      form.reset();
      apply();
    }
  });
  form.hidden = false;
}
