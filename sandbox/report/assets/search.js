// Search of the transcripts, which are already in the page: it hides conversations and marks what matches.

const MOST_MARKED = 300;

function markMatches(node, pattern) {
  const parts = pattern ? node.textContent.split(pattern) : [node.textContent];
  node.replaceChildren(...parts.map((part, at) => (at % 2 ? html("mark", {}, part) : part)));
}

function startSearch(input) {
  const rounds = [...document.querySelectorAll("#transcripts details")];
  const openAtFirst = new Set(rounds.filter((round) => round.open));
  let marked = [];

  input.addEventListener("input", () => {
    const query = input.value.trim().normalize("NFC");
    const pattern = query && new RegExp(`(${query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
    const matching = [];
    for (const round of rounds) {
      for (const conversation of round.querySelectorAll(".conversation")) {
        const turns = [...conversation.querySelectorAll(".turn")];
        const matches = (turn) => [...turn.querySelectorAll(".text")].some((text) => pattern.test(text.textContent));
        const found = pattern ? turns.filter(matches) : [];
        conversation.hidden = Boolean(pattern) && !found.length;
        matching.push(...found);
      }
      round.hidden = !round.querySelector(".conversation:not([hidden])");
      round.open = pattern ? !round.hidden : openAtFirst.has(round);
    }
    marked.forEach((node) => markMatches(node, null));
    marked = matching.slice(0, MOST_MARKED).flatMap((turn) => [...turn.querySelectorAll(".text")]);
    marked.forEach((node) => markMatches(node, pattern));
    byId("search-count").textContent = pattern ? `${plural(matching.length, "turn")} found` : "";
  });
  input.closest("[hidden]").hidden = false;
}

if (byId("search")) startSearch(byId("search"));
