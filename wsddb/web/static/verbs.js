// A verb's clusters as a tree: the verb, a branch for each sense, and each sense's nouns.

import { addressOf, reload, rename } from "./address.js";
import { get, latestOnly } from "./api.js";
import { byId, emptyCard, fill, html, narrow, spaced, svg } from "./dom.js";

const ROW = 26, BETWEEN_SENSES = 30;
// Senses go to the right and the left in turn. A phone has room for one side, with the verb on top.
const WIDE = { sides: [-1, 1], left: -500, width: 1000, senseX: 160, nounX: 340 };
const NARROW = { sides: [1], left: -62, width: 320, senseX: 30, nounX: 130 };
const COLOURS = ["n", "v", "a", "r"];
const latest = latestOnly();

async function fetchVerb(wanted) {
  const verbs = await get("verbs"), verb = wanted ? wanted.toLowerCase().replaceAll(" ", "_") : verbs[0];
  return { verbs, verb, stored: verbs.includes(verb) && await get(`verbs/${encodeURIComponent(verb)}`) };
}

export async function showVerbs([wanted]) {
  const found = await latest(fetchVerb(wanted));
  if (!found) return;
  const { verbs, verb, stored } = found;
  rename(addressOf("verbs", [verb]));
  const chip = (name) => html("a",
    { href: addressOf("verbs", [name]), "data-key": name, "aria-current": name === verb && "page" }, spaced(name));
  fill(byId("view-verbs"),
    verbs.length > 0 && html("div.chips", verbs.map(chip)),
    stored ? clusterCards(stored) : emptyCard(verb ? `No clusters are stored for “${spaced(verb)}”` : "No verb has been clustered yet",
      "Ingest some untagged text, then run ", html("code", `wsddb verbs cluster ${verb ?? "close open end"}`), " and come back."));
}

const clusterCards = ({ verb, outcome, senses }) => [
  html("div.card",
    html("div.card-head", html("h2", `The senses of “${spaced(verb)}” `, html("span.pill", outcome)),
      html("p.quiet", "Each is named by a verb that shares its nouns. A larger dot is a heavier noun.")),
    html("div.figure", drawTree(verb, senses, narrow.matches ? NARROW : WIDE))),
  html("div.clusters", senses.map((sense) => senseCard(verb, sense))),
];

const colourOf = ({ sense }) => `pos-${COLOURS[(sense - 1) % COLOURS.length]}`;

function senseCard(verb, sense) {
  return html(`article.card.${colourOf(sense)}`,
    html("h2", `${spaced(verb)} ≈ ${spaced(sense.cue)}`),
    sense.definition && html("div.meaning",
      html("p.definition", sense.definition),
      html("p.quiet", "nearest in WordNet: ", html("code", sense.sense_key))),
    sense.examples.map((text) => html("blockquote", html("p", text))));
}

const heightOf = ({ nouns }) => Math.max(nouns.length, 1) * ROW;

function drawTree(verb, senses, layout) {
  const heaviest = Math.max(...senses.flatMap((sense) => sense.nouns.map((noun) => noun.weight)));
  const sides = layout.sides.map((_, side) => senses.filter((_, index) => index % layout.sides.length === side));
  const heights = sides.map((some) => some.reduce((sum, s) => sum + heightOf(s) + BETWEEN_SENSES, 0));
  const isRootOnTop = layout === NARROW, height = Math.max(...heights, 120) + (isRootOnTop ? 2 * ROW : 0);
  const branches = sides.flatMap((some, side) => {
    let top = isRootOnTop ? 1.5 * ROW : (BETWEEN_SENSES - heights[side]) / 2;
    return some.map((sense) => {
      const drawn = branch(sense, layout, layout.sides[side], top, heaviest);
      top += heightOf(sense) + BETWEEN_SENSES;
      return drawn;
    });
  });
  const viewBox = [layout.left, isRootOnTop ? -ROW : -height / 2, layout.width, height].join(" ");
  return svg("svg.tree", { viewBox, width: layout.width, height, role: "img", "aria-label": `The clusters of ${verb}` },
    branches, node("g.node.root", spaced(verb), 0, 0));
}

function branch(sense, layout, direction, top, heaviest) {
  const { cue, nouns } = sense;
  const x = direction * layout.senseX, y = top + heightOf(sense) / 2;
  const leaves = nouns.map(({ noun, weight }, index) => {
    const leafX = direction * layout.nounX, leafY = top + (index + 0.5) * ROW;
    return svg("g.leaf", svg("title", `${noun}: ${weight.toFixed(1)}`),
      curve("path.twig", x, y, leafX, leafY),
      svg("circle", { cx: leafX, cy: leafY, r: 9 * Math.sqrt(weight / heaviest) }),
      svg("text", { x: leafX + direction * 16, y: leafY, "text-anchor": direction > 0 ? "start" : "end" }, spaced(noun)));
  });
  // Down the edge, so as to pass the senses above.
  const bough = layout === NARROW ? svg("path.bough", { d: `M0 0H${layout.left + 6}V${y}H${x}` }) : curve("path.bough", 0, 0, x, y);
  return svg(`g.${colourOf(sense)}`, bough, leaves, node("g.node", `≈ ${spaced(cue)}`, x, y));
}

function curve(selector, x1, y1, x2, y2) {
  const middle = (x1 + x2) / 2;
  return svg(selector, { d: `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}` });
}

function node(selector, label, x, y) {
  const width = 10 * label.length + 30;
  return svg(selector, svg("rect", { x: x - width / 2, y: y - 19, width, height: 38, rx: 19 }), svg("text", { x, y }, label));
}

narrow.addEventListener("change", () => byId("view-verbs").hidden || reload());
