// Search of the transcripts, which are already in the page: it hides the turns that do not match, and marks the rest.

function searchStatus(found, held, total) {
  const among = held < total ? ` among the ${whole(held)} of ${whole(total)} that are on this page` : "";
  const advice = held < total ? " To search them all: sandbox export RUN turns" : "";
  return `${plural(found, "turn")} found${among}.${found ? " Pick one to read it in its conversation." : ""}${advice}`;
}

function startSearch(input) {
  const section = byId("transcripts");
  const parts = [...section.querySelectorAll("details")];
  const openAtFirst = new Set(parts.filter((part) => part.open));
  const turns = [...section.querySelectorAll(".turn")].map((node) => {
    const texts = [...node.querySelectorAll(".text")];
    return { node, texts, words: texts.map((text) => plain(text.textContent)).join("\n"), isHit: false };
  });
  let shown = "";

  function show(query) {
    for (const turn of turns) {
      const isHit = query !== "" && turn.words.includes(query);
      if (isHit || turn.isHit) turn.texts.forEach((text) => refill(text, withMarks(text.textContent, query)));
      turn.isHit = turn.node.classList.toggle("hit", isHit);
    }
    section.classList.toggle("searching", query !== "");
    for (const part of parts) part.open = query ? Boolean(part.querySelector(".hit")) : openAtFirst.has(part);
    const found = turns.filter((turn) => turn.isHit).length;
    byId("search-count").textContent = query && searchStatus(found, turns.length, Number(input.dataset.total));
  }

  input.addEventListener("input", () => navigate("transcripts", { q: input.value }, "typing"));
  section.addEventListener("click", (event) => {
    const hit = event.target.closest(".hit");
    if (hit && !event.target.closest("a") && getSelection().isCollapsed) follow(hit.querySelector("a"));
  });
  input.closest("[hidden]").hidden = false;
  watchAddress(({ q = "" }) => {
    if (input.value !== q) input.value = q;
    const query = plain(q).trim();
    if (query !== shown) show((shown = query));
  });
}
