// A word and those it is related to, in the order of the text, with an arc for each relation.

import { byId, fill, slicer, svg } from "./dom.js";

const LETTER = 9.5, GAP = 26, NARROWEST = 76, STEP = 27, LONGEST_FILLER = 16;

/** The figure is never shrunk. Where it is too wide, it scrolls, and starts at the word. */
export function showArcs(word, text) {
  byId("arcs-card").hidden = !word.arcs.length;
  const frame = fill(byId("arcs"), drawArcs(word, text));
  const middle = ({ left, width }) => left + width / 2;
  frame.scrollLeft += middle(frame.querySelector(".focus").getBoundingClientRect()) - middle(frame.getBoundingClientRect());
}

function drawArcs(word, text) {
  const slice = slicer(text);
  const words = [word, ...word.arcs].sort((a, b) => a.start - b.start);
  const here = words.indexOf(word);
  const baseline = STEP * Math.max(here, words.length - 1 - here) + 52;
  const labels = [], centres = [];
  let x = 0;
  const place = (selector, label, least) => {
    const width = Math.max(label.length * LETTER + GAP, least);
    labels.push(svg(selector, { x: x + width / 2, y: baseline }, label));
    x += width;
    return x - width / 2;
  };
  words.forEach((each, index) => {
    const between = index ? slice(words[index - 1].end, each.start).trim() : "";
    if (between) place("text.filler", between.length > LONGEST_FILLER ? "…" : between, 0);
    centres.push(place(each === word ? "text.focus" : "text", each.text, NARROWEST));
  });
  const arcs = word.arcs.map((relation) => {
    const distance = words.indexOf(relation) - here;
    // Farther arcs start nearer the middle and rise higher, so that none cross.
    const own = centres[here] + (14 / distance);
    return arc(relation, own, centres[here + distance], baseline - 24, STEP * Math.abs(distance) + 8);
  });
  const size = { viewBox: `0 0 ${x} ${baseline + 12}`, width: x, height: baseline + 12 };
  return svg(`svg.arcs.pos-${word.pos}`, { ...size, role: "img", "aria-label": `Relations of ${word.text}` }, arcs, labels);
}

function arc({ role, functor, is_head }, own, other, y, height) {
  const [from, to] = is_head ? [other, own] : [own, other];
  const top = y - height, bend = Math.sign(to - from) * 16;
  const label = role === "preposition" ? functor : [role, functor && `(${functor})`].join(" ");
  return svg("g.arc",
    svg("path.line", { d: `M${from} ${y}V${top + 16}q0 -16 ${bend} -16H${to - bend}q${bend} 0 ${bend} 16V${y - 5}` }),
    svg("path.arrow", { d: `M${to} ${y + 1}l-4 -8h8z` }),
    svg("text.role", { x: (from + to) / 2, y: top - 6 }, label));
}
