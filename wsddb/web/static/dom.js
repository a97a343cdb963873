// Building the page. Strings become text nodes and never markup, so users' text stays text.

export const POS_NAMES = { n: "noun", v: "verb", a: "adjective", r: "adverb" };
const TOAST_MILLISECONDS = 10000;

export const byId = (id) => document.getElementById(id);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const spaced = (lemma) => lemma.replaceAll("_", " ");
export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** `html("p.quiet", {title: "…"}, "text", child)`. False and null children are left out. */
export const html = (...parts) => build("http://www.w3.org/1999/xhtml", ...parts);
export const svg = (...parts) => build("http://www.w3.org/2000/svg", ...parts);

function build(namespace, selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS(namespace, tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((c) => c !== false && c != null));
  return element;
}

/** The server counts code points, and JavaScript's own `slice` counts halves of emoji. */
export function slicer(text) {
  const points = Array.from(text);
  return (start, end) => points.slice(start, end).join("");
}

export function highlighted({ text, start, end }) {
  const slice = slicer(text);
  return [slice(0, start), html("mark", slice(start, end)), slice(end)];
}

export const meter = (share) => html("span.meter", { "--share": share });

export const emptyCard = (title, ...text) => html("div.card.empty", html("h2", title), html("p", text));

/** A click handler that disables its button until the work is done. */
export const busy = (work) => ({ currentTarget: button }) => {
  button.disabled = true;
  return work().finally(() => { button.disabled = false; });
};

let toastTimer;

export function toast(message, action) {
  const box = byId("toast");
  const hide = () => { box.hidden = true; };
  const act = () => { hide(); action.run(); };
  fill(box, html("span", message), action && html("button", { onclick: act }, action.label));
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hide, TOAST_MILLISECONDS);
}
