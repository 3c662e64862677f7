// The network in one round: ties, who talked together, and each agent's score.

const NETWORK = { width: 460, height: 400, margin: 34, mostLabels: 36 };

function scoreColour(palette, score) {
  return palette[Math.round(((Math.min(Math.max(score, 1), 7) - 1) / 6) * (palette.length - 1))];
}

function drawNetwork(view, choose) {
  const { cell, round, trait, method } = view;
  const spot = (agent) => [
    NETWORK.margin + agent.x * (NETWORK.width - 2 * NETWORK.margin),
    NETWORK.margin + (1 - agent.y) * (NETWORK.height - 2 * NETWORK.margin),
  ];
  const groups = new Map(cell.groups.filter((row) => row[0] === round).map((row) => [row[2], row[1]]));

  const ties = cell.ties
    .filter(([, , first, last]) => first <= round && (last == null || round <= last))
    .map(([source, target]) => {
      const [one, other] = [cell.agents[source], cell.agents[target]];
      const talking = groups.has(one.id) && groups.get(one.id) === groups.get(other.id);
      const own = talking && groups.get(one.id) === groups.get(view.agent.id);
      const [[x1, y1], [x2, y2]] = [spot(one), spot(other)];
      return svg("line", { x1, y1, x2, y2, class: own ? "tie own" : talking ? "tie talking" : "tie" });
    });

  const radius = Math.max(5, Math.min(12, 62 / Math.sqrt(cell.agents.length)));
  const nodes = cell.agents.map((agent) => {
    const score = method ? scoreOf(cell, agent, method, round, trait) : agent.assigned[trait];
    const label = `${agent.name}: ${view.data.traits[trait]} ${decimal(score)}`;
    const current = agent === view.agent;
    const pick = () => choose({ agent: agent.id });
    const [cx, cy] = spot(agent);
    return svg(
      "g",
      { class: "node", ...markAttributes({ key: `node ${agent.id}`, label, current, tabStop: current, pick }) },
      svg("title", {}, label),
      svg("circle", {
        cx,
        cy,
        r: radius,
        class: score == null ? "unscored" : null,
        fill: score == null ? "#fff" : scoreColour(view.data.palette, score),
      }),
      (current || cell.agents.length <= NETWORK.mostLabels) &&
        svg("text", { x: cx, y: cy + radius + 12 }, [...agent.name.split(" ")[0]].slice(0, 12).join("")),
    );
  });

  const box = `0 0 ${NETWORK.width} ${NETWORK.height}`;
  return svg("svg", { viewBox: box, role: "group", "aria-label": "Agents" }, svg("g", {}, ties), svg("g", {}, nodes));
}

function networkKey(view) {
  const swatches = view.data.palette.map((fill, x) => svg("rect", { x, y: 0, width: 1.1, height: 1, fill }));
  const ramp = svg("svg", { class: "ramp", viewBox: `0 0 ${swatches.length} 1`, preserveAspectRatio: "none" }, swatches);
  const source = view.method ? view.data.methods[view.method].toLowerCase() : "assigned";
  return [
    html("span", {}, `${capital(view.data.traits[view.trait])}, ${source}: 1`, ramp, "7"),
    html("span", {}, "Thick ties talk in this round. A dashed ring has no score."),
  ];
}
