// Building the page. Strings become text nodes and never markup, so users' text stays text.

import { writing } from "./controls.js";

export const POS_NAMES = { n: "noun", v: "verb", a: "adjective", r: "adverb" };
export const narrow = matchMedia("(max-width: 860px)");
const TOAST_MILLISECONDS = 10000;

export const byId = (id) => document.getElementById(id);
export const percent = (share) => `${Math.round(100 * share)}%`;
export const spaced = (lemma) => lemma.replaceAll("_", " ");
export const figure = (n) => n.toLocaleString("en", { maximumFractionDigits: n < 10 ? 1 : 0 });
export const counted = (n, noun) => `${figure(n)} ${noun}${n === 1 ? "" : "s"}`;
export const signed = (n, digits) => `${Number(n.toFixed(digits)) < 0 ? "−" : "+"}${Math.abs(n).toFixed(digits)}`;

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

/** If the focus was inside, it goes to the new control with the same `data-key`, or to `element`. */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const hadFocus = focused !== element && element.contains(focused);
  element.replaceChildren(...children.flat(Infinity).filter((c) => c !== false && c != null));
  if (hadFocus) {
    withKey(element, focused.dataset.key)?.focus({ preventScroll: true });
    if (!element.contains(document.activeElement)) {
      element.tabIndex = -1;
      element.focus({ preventScroll: true });
    }
  }
  return element;
}

export const withKey = (parent, key) =>
  [...parent.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);

/** A `select`'s options, from pairs of a value and a label. */
export const options = (pairs) => pairs.map(([value, label = value]) => html("option", { value }, label));

/** A value that the select lacks is added, so that the form shows all that the address asks for. */
export function setValue(field, value = "") {
  if (field.options && ![...field.options].some((each) => each.value === value)) field.append(...options([[value]]));
  field.value = value;
}

/** The server counts code points, and JavaScript's own `slice` counts halves of emoji. */
export function slicer(text) {
  const points = Array.from(text);
  return (start, end) => points.slice(start, end).join("");
}

export const length = (text) => Array.from(text).length;

export function highlighted({ text, start, end }) {
  const slice = slicer(text);
  return [slice(0, start), html("mark", slice(start, end)), slice(end)];
}

export const WRITTEN = "Lexicon’s examples (wsddb’s own are model-written)";

/** A lexicon's examples, which have the word in square brackets. */
export const writtenExamples = (examples) => examples.map((example) => html("blockquote",
  html("p", example.split(/\[([^\]]*)\]/).map((part, index) => (index % 2 ? html("mark", part) : part)))));

export const meter = (share) => html("span.meter", { "--share": share });
export const confidence = (share) => html("span.confidence", html("b", percent(share)), meter(share));

export const emptyCard = (title, ...text) => html("div.card.empty", html("h2", title), html("p", text));

export const errorCard = (title, error, retry, ...more) => html("div.card.empty", { role: "alert" },
  html("h2", title), html("p", error.message), more, html("button", { onclick: retry, "data-key": "retry" }, "Try again"));

let toastTimer;

export function toast(message, action) {
  const box = byId("toast");
  const hide = () => {
    if (box.contains(document.activeElement)) document.querySelector("main").focus({ preventScroll: true });
    box.replaceChildren();
  };
  const act = writing(() => {
    hide();
    return action.run();
  });
  fill(box, html("span", message), action && html("button", { onclick: act }, action.label));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hide, TOAST_MILLISECONDS);
}
