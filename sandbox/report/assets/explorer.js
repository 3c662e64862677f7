// The explorer: one state, changed by `choose`, from which everything is redrawn.

function startExplorer(data) {
  const root = byId("explorer-app");
  const methods = Object.keys(data.methods);
  const first = data.cells[0];
  const state = {
    cell: 0,
    other: -1,
    agent: first.agents[0].id,
    round: first.rounds[1] ?? 0,
    trait: data.traits.indexOf("extraversion"),
    method: methods[0],
  };

  // The agent and round are kept across conditions where they exist, since replicates share their people.
  function currentView() {
    const cell = data.cells[state.cell];
    const agent = cell.agents.find((one) => one.id === state.agent) ?? cell.agents[0];
    const round = cell.rounds.findLast((one) => one <= state.round);
    const twins = data.cells
      .map((one, at) => ({ at, cell: one, agent: one.agents.find((twin) => twin.id === agent.id) }))
      .filter((twin) => twin.agent && twin.cell !== cell && twin.cell.replicate === cell.replicate);
    const other = twins.find((twin) => twin.at === state.other);
    return { data, cell, agent, round, twins, other, trait: state.trait, method: state.method };
  }

  function drawControls(view) {
    setOptions(byId("pick-cell"), data.cells.map((cell, at) => [at, cell.title]), state.cell);
    setOptions(byId("pick-agent"), view.cell.agents.map((agent) => [agent.id, agent.label]), view.agent.id);
    setOptions(byId("pick-trait"), data.traits.map((trait, at) => [at, capital(trait)]), view.trait);
    setOptions(byId("pick-method"), Object.entries(data.methods), view.method);
    const others = view.twins.map((twin) => [twin.at, twin.cell.condition]);
    setOptions(byId("pick-other"), [[-1, "Nothing"], ...others], view.other?.at ?? -1);
    byId("pick-cell").parentNode.hidden = data.cells.length < 2;
    byId("pick-other").parentNode.hidden = !others.length;
    byId("pick-method").parentNode.hidden = methods.length < 2;
    byId("pick-trait").parentNode.hidden = !data.conversation;
    Object.assign(byId("pick-round"), { max: view.cell.rounds.length - 1, value: view.cell.rounds.indexOf(view.round) });
    byId("pick-round").setAttribute("aria-valuetext", `Round ${view.round}`);
    byId("round-now").textContent = view.round === 0 ? "Baseline" : `Round ${view.round}`;
  }

  function drawPanels(view) {
    byId("network-panel").hidden = !data.conversation;
    byId("network").replaceChildren(drawNetwork(view, choose));
    byId("network-key").replaceChildren(...networkKey(view));
    byId("trajectories").hidden = !methods.length;
    const charts = data.traits.map((_, trait) => drawTrajectory(view, trait, choose));
    byId("trajectories").replaceChildren(...charts, trajectoryKey(view));
    const shown = [view, view.other].filter(Boolean);
    byId("details").replaceChildren(...shown.map(({ cell, agent }) => drawDetails(data, cell, agent, view.round)));
  }

  function choose(change) {
    Object.assign(state, change);
    const focused = document.activeElement?.dataset.key;
    const unfolded = new Set([...root.querySelectorAll("details[open]")].map((node) => node.dataset.key));
    const view = currentView();
    drawControls(view);
    drawPanels(view);
    for (const node of root.querySelectorAll("[data-key]")) {
      if (node.dataset.key === focused) node.focus({ preventScroll: true });
      if (unfolded.has(node.dataset.key)) node.open = true;
    }
  }

  const readers = { cell: Number, other: Number, trait: Number, agent: String, method: String };
  for (const [key, read] of Object.entries(readers)) {
    byId(`pick-${key}`).addEventListener("change", (event) => choose({ [key]: read(event.target.value) }));
  }
  const slider = byId("pick-round");
  const followSlider = () => choose({ round: data.cells[state.cell].rounds[slider.valueAsNumber] });
  slider.addEventListener("input", followSlider);
  for (const [id, step] of [["round-back", -1], ["round-on", 1]]) {
    byId(id).addEventListener("click", () => {
      slider.stepUp(step);
      followSlider();
    });
  }
  // A speaker's name in the transcripts leads to that turn.
  document.addEventListener("click", (event) => {
    const place = event.target.closest("a[data-agent]")?.dataset;
    if (place) choose({ cell: Number(place.cell), agent: place.agent, round: Number(place.round) });
  });

  choose({});
  root.hidden = false;
}

if (byId("explorer-data")) startExplorer(JSON.parse(byId("explorer-data").textContent));
