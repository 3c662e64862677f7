// The address holds the view, as #SECTION?cell=…&agent=…, so that a link, reload and Back all work.

const ADDRESS_KEYS = ["cell", "agent", "at", "turn", "trait", "method", "other", "q"];
const addressWatchers = [];
let address = parseAddress(location.hash);
let lastGesture = null;

function parseAddress(hash) {
  const [, section, query] = hash.match(/^#?([^?]*)\??(.*)$/s);
  return { section, view: Object.fromEntries([...new URLSearchParams(query)].filter(([key]) => ADDRESS_KEYS.includes(key))) };
}

function showAddress(next) {
  address = next;
  for (const watcher of addressWatchers) watcher(address.view);
}

function watchAddress(watcher) {
  addressWatchers.push(watcher);
  watcher(address.view);
}

// Changes in a row by one `gesture`, such as typing or dragging, make one step of the history.
function navigate(section, change, gesture = null) {
  const view = { ...address.view, ...change };
  const given = ADDRESS_KEYS.filter((key) => (view[key] ?? "") !== "").map((key) => [key, view[key]]);
  const hash = `#${section}${given.length ? "?" : ""}${new URLSearchParams(given)}`;
  showAddress(parseAddress(hash));
  if (hash === location.hash) return;
  history[gesture && gesture === lastGesture ? "replaceState" : "pushState"]({ visited: true }, "", hash);
  lastGesture = gesture;
}

// Scroll to the turn that the address names, or else to its section.
function reveal(toTurn) {
  const turn = toTurn && address.section === "explorer" && document.querySelector("#details .turn.current");
  const target = turn || byId(address.section);
  if (!target) return;
  target.scrollIntoView({ block: turn && turn.offsetHeight < innerHeight / 2 ? "center" : "start" });
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

function follow(link) {
  const { section, view } = parseAddress(link.hash);
  navigate(section, view.turn ? { agent: null, at: null, ...view } : view);
  reveal(view.turn);
}

function startAddress() {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    follow(link);
  });
  // The browser itself restores the scroll of an entry that it has shown before.
  const arrive = () => {
    if (!history.state?.visited) reveal(address.view.turn);
    history.replaceState({ visited: true }, "");
  };
  addEventListener("popstate", () => {
    lastGesture = null;
    showAddress(parseAddress(location.hash));
    arrive();
  });
  arrive();
}
