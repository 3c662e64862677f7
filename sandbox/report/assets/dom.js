// Small builders. Strings only ever become text nodes or attribute values, so users' text cannot become markup.

const byId = (id) => document.getElementById(id);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const decimal = (value) => (value == null ? "missing" : value.toFixed(1));
const precise = (value) => (value == null ? "missing" : String(Number(value.toPrecision(3))));
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function setOptions(select, options, chosen) {
  select.replaceChildren(...options.map(([value, label]) => html("option", { value }, label)));
  select.value = chosen;
}

// One of a set of marks in a chart. Tab reaches the set once; arrows move inside it; Enter or Space picks.
function markAttributes({ key, label, current, tabStop, pick }) {
  const onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    const marks = [...event.currentTarget.parentNode.querySelectorAll("[role=button]")];
    const target = step ? marks[marks.indexOf(event.currentTarget) + step] : event.currentTarget;
    target?.focus();
    target?.dispatchEvent(new MouseEvent("click"));
  };
  return {
    role: "button",
    tabindex: tabStop ? 0 : -1,
    "aria-label": label,
    "aria-pressed": String(current),
    "data-key": key,
    onclick: pick,
    onkeydown,
  };
}
