// One agent's scores over the rounds, a small chart for each trait. Each point can be picked.

const CHART = { width: 250, height: 132, left: 20, right: 10, top: 8, bottom: 20 };

function scoreOf(cell, agent, method, round, trait) {
  return agent?.scores[method]?.[cell.rounds.indexOf(round)]?.[trait] ?? null;
}

function seriesOf(cell, agent, method, trait) {
  return cell.rounds.map((round) => [round, scoreOf(cell, agent, method, round, trait)]);
}

function drawTrajectory(view, trait, choose) {
  const { cell, agent, data } = view;
  const lastRound = Math.max(1, ...cell.rounds, ...(view.other?.cell.rounds ?? []));
  const x = (round) => CHART.left + 6 + (round / lastRound) * (CHART.width - CHART.left - CHART.right - 6);
  const y = (score) => CHART.top + ((7 - score) / 6) * (CHART.height - CHART.top - CHART.bottom);
  const level = (score, kind) =>
    svg("line", { x1: CHART.left, x2: CHART.width - CHART.right, y1: y(score), y2: y(score), class: kind });
  // The pen lifts at a missing score, so that a gap never looks like data.
  const path = (series) =>
    series
      .map(([round, score], at) => {
        if (score == null) return "";
        return `${series[at - 1]?.[1] == null ? `M${x(round)} ${y(score)}h0` : `L${x(round)} ${y(score)}`}`;
      })
      .join("");

  const lines = Object.keys(data.methods).map((method, order) => {
    const series = seriesOf(cell, agent, method, trait);
    const scored = series.filter(([, score]) => score != null);
    const stop = scored.find(([round]) => round === view.round) ?? scored[0];
    const points = scored.map(([round, score]) => {
      const label = `${data.methods[method]}, ${data.traits[trait]}, round ${round}: ${decimal(score)}`;
      const current = round === view.round && trait === view.trait && method === view.method;
      const pick = () => choose({ round, trait, method });
      const key = `point ${order} ${trait} ${round}`;
      const [cx, cy, r] = [x(round), y(score), scored.length > 30 ? 2 : 3.5];
      return svg(
        "g",
        { class: "point", ...markAttributes({ key, label, current, tabStop: round === stop[0], pick }) },
        svg("title", {}, label),
        svg("circle", { cx, cy, r: 2.4 * r, class: "halo" }),
        order % 2 ? svg("rect", { x: cx - r, y: cy - r, width: 2 * r, height: 2 * r }) : svg("circle", { cx, cy, r }),
      );
    });
    const other = view.other && path(seriesOf(view.other.cell, view.other.agent, method, trait));
    return svg(
      "g",
      { class: `method-${order % 4}` },
      other && svg("path", { d: other, class: "trace other" }),
      svg("path", { d: path(series), class: "trace" }),
      points,
    );
  });

  const assigned = agent.assigned[trait];
  const ticks = [...new Set([0, Math.round(lastRound / 2), lastRound])];
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "group", "aria-label": capital(data.traits[trait]) },
    svg("line", { x1: x(view.round), x2: x(view.round), y1: y(7), y2: y(1), class: "now" }),
    [1, 4, 7].map((score) => [level(score, "grid"), svg("text", { x: 8, y: y(score) + 4 }, String(score))]),
    ticks.map((round) => svg("text", { x: x(round), y: CHART.height - 3 }, String(round))),
    assigned != null && level(assigned, "assigned"),
    lines,
  );
  const note = assigned == null ? "not assigned" : `assigned ${decimal(assigned)}`;
  return html(
    "div",
    { class: trait === view.trait ? "chart chosen" : "chart" },
    html("p", {}, html("b", {}, capital(data.traits[trait])), html("span", {}, note)),
    chart,
  );
}

function trajectoryKey(view) {
  const entry = (kind, line, label) =>
    html("li", {}, svg("svg", { viewBox: "0 0 26 8", class: kind }, svg("path", { d: "M1 4H25", class: line })), label);
  return html(
    "ul",
    { class: "chart-key" },
    Object.values(view.data.methods).map((label, order) =>
      entry(`method-${order % 4}`, "trace", `${label} ${order % 2 ? "■" : "●"}`),
    ),
    entry(null, "assigned", "Assigned"),
    view.other && entry(null, "trace other", `In ${view.other.cell.condition}`),
    html("li", {}, "Pick a point to read that round."),
  );
}
