// A verb's clusters as a tree: the verb, a branch for each sense, and each sense's nouns.

import { call, latestOnly } from "./api.js";
import { byId, emptyCard, fill, html, spaced, svg } from "./dom.js";

const WIDTH = 1000, ROW = 26, BETWEEN_SENSES = 30, SENSE_X = 160, NOUN_X = 340;
const COLOURS = ["n", "v", "a", "r"];
const verbCall = latestOnly();

export async function showVerbs(wanted) {
  const verbs = await call("GET", "verbs");
  if (!verbs.length) {
    fill(byId("view-verbs"), emptyCard("No verb has been clustered yet",
      "Ingest some untagged text, then run ", html("code", "wsddb verbs cluster close open end"), " and come back."));
    return;
  }
  const verb = verbs.includes(wanted) ? wanted : verbs[0];
  const found = await verbCall("GET", `verbs/${encodeURIComponent(verb)}`);
  if (!found) return;
  const { outcome, senses } = found;
  const chip = (name) => html("a", { href: `#verbs/${encodeURIComponent(name)}`, "aria-current": name === verb && "page" }, spaced(name));
  fill(byId("view-verbs"),
    html("div.chips", verbs.map(chip)),
    html("div.card",
      html("div.card-head", html("h2", `The senses of “${spaced(verb)}” `, html("span.pill", outcome)),
        html("p.quiet", "Each is named by a verb that shares its nouns. A larger dot is a heavier noun.")),
      html("div.figure", drawTree(verb, senses))),
    html("div.clusters", senses.map((sense) => senseCard(verb, sense))));
}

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

function drawTree(verb, senses) {
  const heaviest = Math.max(...senses.flatMap((sense) => sense.nouns.map((noun) => noun.weight)));
  // Senses go to the left and the right in turn.
  const sides = [0, 1].map((side) => senses.filter((_, index) => index % 2 === side));
  const heights = sides.map((some) => some.reduce((sum, s) => sum + heightOf(s) + BETWEEN_SENSES, 0));
  const branches = sides.flatMap((some, side) => {
    let top = (BETWEEN_SENSES - heights[side]) / 2;
    return some.map((sense) => {
      const drawn = branch(sense, side ? 1 : -1, top, heaviest);
      top += heightOf(sense) + BETWEEN_SENSES;
      return drawn;
    });
  });
  const height = Math.max(...heights, 120);
  const frame = { viewBox: `${-WIDTH / 2} ${-height / 2} ${WIDTH} ${height}`, width: WIDTH, height };
  return svg("svg.tree", { ...frame, role: "img", "aria-label": `The clusters of ${verb}` },
    branches, node("g.node.root", spaced(verb), 0, 0));
}

function branch(sense, direction, top, heaviest) {
  const { cue, nouns } = sense;
  const x = direction * SENSE_X, y = top + heightOf(sense) / 2;
  const leaves = nouns.map(({ noun, weight }, index) => {
    const leafX = direction * NOUN_X, leafY = top + (index + 0.5) * ROW;
    return svg("g.leaf", svg("title", `${noun}: ${weight.toFixed(1)}`),
      curve("path.twig", x, y, leafX, leafY),
      svg("circle", { cx: leafX, cy: leafY, r: 9 * Math.sqrt(weight / heaviest) }),
      svg("text", { x: leafX + direction * 16, y: leafY, "text-anchor": direction > 0 ? "start" : "end" }, spaced(noun)));
  });
  return svg(`g.${colourOf(sense)}`, curve("path.bough", 0, 0, x, y), leaves, node("g.node", `≈ ${spaced(cue)}`, x, y));
}

function curve(selector, x1, y1, x2, y2) {
  const middle = (x1 + x2) / 2;
  return svg(selector, { d: `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}` });
}

function node(selector, label, x, y) {
  const width = 10 * label.length + 30;
  return svg(selector, svg("rect", { x: x - width / 2, y: y - 19, width, height: 38, rx: 19 }), svg("text", { x, y }, label));
}
