// The text, its senses, and the word that is chosen.

import { latestOnly, server } from "./api.js";
import { drawArcs } from "./arcs.js";
import { byId, fill, html, percent, slicer } from "./dom.js";
import { inspect } from "./inspector.js";

const SAMPLE = "The boss fired two clerks after the bank raised its interest rates. " +
  "They spent the spring fishing from the river bank, and caught a large bass on a thin line.";

const tagCall = latestOnly();
const explainCall = latestOnly();
let shown = null; // the text and method that were last tagged, and their tags
let chosen = null; // the offset of the chosen word

export function showTagging() {
  if (byId("method").length) return;
  const { methods, default_method } = server.status;
  fill(byId("method"), methods.map((name) => html("option", { selected: name === default_method }, name)));
  byId("text").value ||= SAMPLE;
  return submit();
}

function submit() {
  // Half an emoji is not text that a server can read.
  const text = byId("text").value.replace(/\p{Surrogate}/gu, "\ufffd");
  if (text !== shown?.text) chosen = null;
  return tag(text, byId("method").value);
}

async function tag(text, method) {
  byId("reading").ariaBusy = "true";
  const tags = await tagCall("POST", "tag", { text, method }).finally(() => {
    byId("reading").ariaBusy = null;
  });
  if (!tags) return;
  shown = { text, method, tags };
  fill(byId("reading"), glossed(text, tags));
  const first = tags.find((t) => t.start === chosen) ?? tags.find((t) => t.confidence < 1) ?? tags[0];
  if (first) return choose(first.start);
  byId("arcs-card").hidden = true;
  fill(byId("inspector"), html("p.empty", "No word of this text has a WordNet sense."));
}

function glossed(text, tags) {
  const slice = slicer(text);
  // A split multiword, such as "turned … off", has a part for each piece.
  const parts = tags.flatMap((tag) => {
    const later = tag.spans.filter(([start]) => start >= tag.end);
    return [[tag.start, tag.end], ...later].map(([start, end]) => ({ start, end, tag }));
  });
  const pieces = [];
  let done = 0;
  for (const { start, end, tag } of parts.sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    // Punctuation goes with the word before it, so that it never starts a line.
    const stop = slice(end, end + 3).match(/^[.,;:!?)”]*/)[0];
    pieces.push(slice(done, start), html("span.glossed", wordButton(tag, slice(start, end)), stop));
    done = end + stop.length;
  }
  return html("p", pieces, slice(done));
}

function wordButton(tag, text) {
  const attributes = {
    "data-start": tag.start,
    "--share": tag.confidence,
    title: `${tag.sense_key} (${percent(tag.confidence)}): ${tag.definition}`,
    onclick: () => choose(tag.start).then(revealInspector),
  };
  return html(`button.word.pos-${tag.pos}`, attributes, html("span.form", text), html("span.gloss", tag.synset));
}

function revealInspector() {
  const isBelowText = byId("inspector").offsetTop > byId("reading").offsetTop;
  if (isBelowText) byId("inspector").scrollIntoView({ behavior: "smooth" });
}

async function choose(start) {
  chosen = start;
  for (const button of byId("reading").querySelectorAll(".word")) {
    button.ariaPressed = String(Number(button.dataset.start) === start);
  }
  const { text, method } = shown;
  const found = await explainCall("POST", "explain", { text, method, word: start });
  if (!found || text !== shown.text) return;
  const word = found.find((explanation) => explanation.start === start) ?? found[0];
  inspect(word, text);
  byId("arcs-card").hidden = !word.arcs.length;
  fill(byId("arcs"), drawArcs(word, text));
}

byId("tag-form").addEventListener("submit", (event) => { event.preventDefault(); submit(); });
byId("method").addEventListener("change", submit);
byId("text").addEventListener("paste", () => setTimeout(submit));
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit();
});
server.addEventListener("change", () => shown && tag(shown.text, shown.method));
