// Small builders. Strings only ever become text nodes or attribute values, so users' text cannot become markup.

const byId = (id) => document.getElementById(id);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const whole = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const entry = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);

// Rounds as the rest of the report does: toFixed alone would take an exact 5.25 up, and not to the even digit.
function decimal(value, plus = "") {
  if (value == null) return "missing";
  const size = Math.abs(value);
  const digits = (size % 1 === 0.25 ? size - 0.01 : size).toFixed(1);
  return `${digits === "0.0" ? "" : value < 0 ? "−" : plus}${digits}`;
}

function clipped(text, most) {
  const letters = [...text];
  return letters.length <= most ? text : `${letters.slice(0, most - 1).join("")}…`;
}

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
const muted = (...children) => html("p", { class: "muted" }, children);

function refill(node, ...children) {
  node.replaceChildren();
  filled(node, {}, children);
}

// Its content is made when it is first opened, since a long dialogue has many long prompts.
function fold(key, title, content) {
  const ontoggle = ({ target }) => target.children.length === 1 && filled(target, {}, [content()]);
  return html("details", { "data-key": `fold ${key}`, ontoggle }, html("summary", {}, title));
}

// One of a set of marks in a chart. Tab reaches the set once; arrows move inside it; Enter or Space picks.
function markAttributes({ key, label, current, tabStop, pick }) {
  const onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (event.altKey || event.metaKey || (!step && event.key !== "Enter" && event.key !== " ")) return;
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
