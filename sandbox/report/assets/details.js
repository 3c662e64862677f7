// What one agent said in one round, what it recalled, its prompt, its card and its survey answers.

const joined = (data, numbers) => numbers.map((number) => data.lines[number]).join("\n");

function fold(title, ...content) {
  return html("details", { "data-key": `fold ${title.split(" (")[0]}` }, html("summary", {}, title), content);
}

function scoreChips(data, label, scores) {
  const chips = data.traits.map((trait, at) =>
    html("span", { class: "chip", title: capital(trait) }, `${trait[0].toUpperCase()} ${decimal(scores[at])}`),
  );
  return html("p", { class: "scores" }, html("span", {}, label), chips);
}

function ownTurn(data, turn) {
  const recalled = turn.recalled.map(([when, text]) =>
    html("li", {}, html("span", { class: "muted" }, data.lines[when]), " ", data.lines[text]),
  );
  return [
    Object.entries(turn.scores).map(([method, scores]) => scoreChips(data, data.methods[method], scores)),
    fold(`What it recalled (${recalled.length})`, recalled.length ? html("ul", {}, recalled) : html("p", {}, "Nothing.")),
    turn.prompt.length > 0 && fold("Its prompt", html("pre", {}, joined(data, turn.prompt))),
  ];
}

function conversationOf(data, cell, agent, round) {
  const group = cell.groups.find((row) => row[0] === round && row[2] === agent.id);
  const turns = cell.turns.filter((turn) => turn.conversation === group?.[1]);
  if (!turns.length) {
    const reason = round === 0 ? "Round 0 is the baseline: nobody has spoken yet." : "It was in no conversation.";
    return html("p", { class: "muted" }, group ? "This conversation is not on this page." : reason);
  }
  const items = turns.map((turn) =>
    html(
      "li",
      { class: turn.speaker === agent.id ? "turn own" : "turn" },
      html("b", {}, turn.name),
      html("p", { dir: "auto" }, turn.text, turn.flags.map((flag) => html("span", { class: "flag" }, flag))),
      turn.speaker === agent.id && ownTurn(data, turn),
    ),
  );
  return html("ol", { class: "talk" }, items);
}

function answersOf(agent) {
  const row = (tag, cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  const rows = agent.answers.map((answer) => row("td", answer));
  return html("div", { class: "scroll" }, html("table", {}, row("th", ["Wave", "Question", "Answer"]), rows));
}

function drawDetails(data, cell, agent, round) {
  const probes = Object.keys(data.methods)
    .filter((method) => method.startsWith("self_report"))
    .map((method) => [data.methods[method], agent.scores[method]?.[cell.rounds.indexOf(round)]])
    .filter(([, scores]) => scores);
  const place = [data.conversation && `round ${round}`, data.cells.length > 1 && cell.title, agent.control];
  const card = html("pre", {}, joined(data, agent.card));
  return html(
    "article",
    {},
    html("h4", {}, agent.name, " ", html("span", { class: "muted" }, place.filter(Boolean).join(" · "))),
    data.conversation && conversationOf(data, cell, agent, round),
    probes.map(([label, scores]) => scoreChips(data, label, scores)),
    data.conversation ? fold("Its card", card) : card,
    agent.answers.length > 0 && (data.conversation ? fold("Its answers", answersOf(agent)) : answersOf(agent)),
  );
}
