// What an address means for this run's data. Anything that it lacks, or that does not exist here, takes a default.

const seriesOf = (agent, trait, method) => entry(entry(agent.series, trait.id), method) ?? [];
const methodLabel = (data, method) => data.methods.find(([id]) => id === method)[1];
const turnKey = (turn) => `${turn.conversation}.${turn.turn}`;
const isScored = (agent) => Object.keys(agent.series).length > 0;
const timeName = (data, time) => (time === 0 ? "baseline" : `${data.time} ${time}`);

// By turn, the round is that of the agent's latest turn or score.
function roundAt(data, cell, agent, at) {
  if (data.time === "round") return at;
  const spoken = cell.turns.filter((turn) => turn.speaker === agent.id).map((turn) => [turn.own, turn.round]);
  const known = [...Object.entries(agent.played), ...spoken].filter(([time]) => Number(time) <= at);
  return known.reduce((latest, [, round]) => Math.max(latest, round), 0);
}

// A turn of someone without a page of their own, such as a moderator, is read from a listener's.
function agentOf(cell, id, turn) {
  const find = (wanted) => cell.agents.find((agent) => agent.id === wanted);
  const listener = turn && cell.groups.find(([, conversation]) => conversation === turn.conversation);
  return find(id) ?? find(turn?.speaker) ?? find(listener?.[2]) ?? cell.agents.find(isScored) ?? cell.agents[0];
}

function timeOf(data, cell, agent, turn) {
  if (data.time === "round") return turn.round;
  const own = cell.turns.filter((one) => one.speaker === agent.id && one.conversation === turn.conversation);
  return (own.find((one) => one.turn >= turn.turn) ?? own.at(-1))?.own ?? 0;
}

function viewOf(data, wanted) {
  const cell = data.cells.find((one) => one.title === wanted.cell) ?? data.cells[0];
  const turn = cell.turns.find((one) => turnKey(one) === wanted.turn);
  const agent = agentOf(cell, wanted.agent, turn);
  const first = Number(data.imported);
  const asked = turn ? timeOf(data, cell, agent, turn) : Number.parseInt(wanted.at);
  const at = Math.min(cell.last, Math.max(first, Number.isNaN(asked) ? 1 : asked));
  const trait =
    data.traits.find((one) => one.id === wanted.trait) ??
    data.traits.find((one) => one.methods.length && entry(agent.assigned, one.id) != null) ??
    data.traits[0];
  const method = trait?.methods.includes(wanted.method) ? wanted.method : trait?.methods[0];
  // Conditions of one replicate share their people.
  const twins = data.cells
    .filter((one) => one !== cell && one.replicate === cell.replicate && !data.imported)
    .map((one) => ({ cell: one, agent: one.agents.find((twin) => twin.id === agent.id) }))
    .filter((twin) => twin.agent);
  const other = twins.find((twin) => twin.cell.title === wanted.other);
  const round = turn?.round ?? roundAt(data, cell, agent, at);
  return { data, cell, agent, turn, first, at, round, trait, method, twins, other, query: plain(wanted.q ?? "").trim() };
}

// The same moment, of the agent's twin in another condition.
function twinView(view) {
  const { cell, agent } = view.other;
  return { ...view, cell, agent, turn: undefined, round: roundAt(view.data, cell, agent, view.at) };
}
