// The text, its senses, and the word that is chosen.

import { addressOf, rename } from "./address.js";
import { call, get, latestOnly, server } from "./api.js";
import { showArcs } from "./arcs.js";
import { oneTabStop } from "./controls.js";
import { byId, counted, errorCard, fill, html, length, narrow, options, percent, setValue, slicer } from "./dom.js";
import { inspect } from "./inspector.js";

const SAMPLE = "The boss fired two clerks after the bank raised its interest rates. " +
  "They spent the spring fishing from the river bank, and caught a large bass on a thin line.";

const latestWords = latestOnly(), latestExplanation = latestOnly();
const reading = byId("reading"), inspector = byId("inspector");
let shown = null; // the request that was last tagged, its words and its lessons
let chosen = null; // the offset of the chosen word
let isStale = false;

export async function showTagging(_parts, { method = server.status.default_method, lexicon, coarse, at }) {
  if (isStale || !byId("method").length) {
    const lexicons = await get("lexicons");
    fill(byId("method"), options(server.status.methods.map((name) => [name])));
    fill(byId("lexicon"), options([["", "all"], ...lexicons.map((each) => [each.lexicon])]));
    byId("text").value ||= recall() ?? SAMPLE;
  }
  setValue(byId("method"), method);
  setValue(byId("lexicon"), lexicon);
  byId("coarse").checked = Boolean(coarse);
  const request = readForm(), wanted = at ? Number(at) : null;
  if (!isStale && wanted === chosen && JSON.stringify(request) === JSON.stringify(shown?.request)) return;
  chosen = wanted;
  await tag(request);
}

/** A link that opens a sentence here, with one of its words chosen. */
export const openLink = (text, at) => html("a", { href: addressOf("tag", [], { at }), onclick: () => {
  byId("text").value = text;
  remember();
} }, "Open under Senses");

// The text is kept for this tab alone. A browser may forbid that, or have no room.
function remember() {
  try { sessionStorage.setItem("text", byId("text").value); } catch { /* it lasts until a reload */ }
}

function recall() {
  try { return sessionStorage.getItem("text"); } catch { return null; }
}

const readForm = () => ({
  text: byId("text").value.toWellFormed(), // half an emoji is not text that a server can read
  method: byId("method").value,
  lexicon: [byId("lexicon").value].filter(Boolean),
  coarse: byId("coarse").checked,
});

function nameView({ method, lexicon, coarse }) {
  rename(addressOf("tag", [], { method: method !== server.status.default_method && method, lexicon, coarse, at: chosen }));
}

function submit() {
  const request = readForm();
  if (request.text !== shown?.request.text) chosen = null;
  return tag(request);
}

async function fetchWords(request) {
  const size = length(request.text), most = server.status.longest_text;
  if (size <= most) return call("POST", "words", request);
  throw new Error(`This text has ${counted(size, "character")}, and the page takes ${counted(most, "character")}. ` +
    "Shorten it, or tag it as a file with wsddb tag -i FILE.");
}

async function tag(request) {
  nameView(request);
  isStale = false;
  latestExplanation(null);
  reading.ariaBusy = inspector.ariaBusy = "true";
  try {
    const found = await latestWords(fetchWords(request));
    if (!found) return;
    shown = { request, words: [...found.tags, ...found.untagged], taught: found.taught };
  } catch (error) {
    shown = reading.ariaBusy = null;
    fill(reading, errorCard("No senses", error, submit));
    return showNoWord(html("p.empty", "No word is chosen."));
  }
  const { words } = shown;
  const first = words.find(({ spans }) => spans.some(([start, end]) => start <= (chosen ?? -1) && chosen < end))
    ?? words.find((word) => word.confidence < 1) ?? words[0];
  const paragraph = html("p", glossed(request.text, words));
  fill(reading, oneTabStop(paragraph, ".word", paragraph.querySelector(`[data-key="${first?.start}"]`)));
  reading.ariaBusy = null;
  return first ? choose(first) : showNoWord(html("p.empty", "No word of this text has a sense."));
}

function showNoWord(message) {
  latestExplanation(null);
  byId("arcs-card").hidden = true;
  fill(inspector, message).ariaBusy = null;
}

function glossed(text, words) {
  const slice = slicer(text);
  // A split multiword, such as "turned … off", has a part for each piece.
  const parts = words.flatMap((word) => {
    const later = word.spans.filter(([start]) => start >= word.end);
    return [[word.start, word.end], ...later].map(([start, end]) => ({ start, end, word }));
  });
  const pieces = [];
  let done = 0;
  for (const { start, end, word } of parts.sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    // Punctuation goes with the word before it, so that it never starts a line.
    const stop = slice(end, end + 3).match(/^[.,;:!?)”]*/)[0];
    pieces.push(slice(done, start), html("span.glossed", wordButton(word, slice(start, end)), stop));
    done = end + stop.length;
  }
  return [pieces, slice(done)];
}

function wordButton(word, text) {
  const onclick = async ({ detail }) => {
    await choose(word);
    if (chosen !== word.start) return;
    if (narrow.matches) inspector.scrollIntoView();
    const isByKeyboard = detail === 0;
    if (isByKeyboard) (inspector.querySelector(".teach") ?? inspector).focus();
  };
  const title = word.sense_key ? `${word.sense_key} (${percent(word.confidence)}): ${word.definition}` : "No tag";
  return html(`button.word.pos-${word.pos ?? "none"}`, { "data-key": word.start, "--share": word.confidence ?? 0, title, onclick },
    html("span.form", text), html("span.gloss", word.synset ?? "no tag"));
}

async function choose(word) {
  const { request, taught } = shown, { text, method } = request;
  const isAnother = chosen !== word.start;
  chosen = word.start;
  nameView(request);
  for (const button of reading.querySelectorAll(".word")) button.ariaPressed = String(Number(button.dataset.key) === chosen);
  inspector.ariaBusy = "true"; // until then its Teach buttons are another word's, and do nothing
  try {
    const found = await latestExplanation(call("POST", "explain", { text, method, word: chosen }));
    if (!found) return;
    const explanation = found.find(({ start }) => start === chosen) ?? found[0];
    const lesson = taught.find(({ start }) => start === chosen)?.lesson;
    inspect({ text, word, explanation, lesson, back: backToText });
    if (isAnother) inspector.scrollTop = 0;
    inspector.ariaBusy = null;
    showArcs(explanation, text);
  } catch (error) {
    showNoWord(errorCard(`No evidence for “${word.text}”`, error, () => choose(word)));
  }
}

const backToText = () => reading.querySelector("[aria-pressed=true]")?.focus();

byId("tag-form").addEventListener("submit", (event) => { event.preventDefault(); submit(); });
for (const id of ["method", "lexicon", "coarse"]) byId(id).addEventListener("change", submit);
byId("text").addEventListener("input", remember);
byId("text").addEventListener("paste", () => setTimeout(submit));
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit().then(backToText);
});
inspector.addEventListener("keydown", ({ key }) => key === "Escape" && backToText());
server.addEventListener("change", () => {
  isStale = true;
  if (shown && !byId("view-tag").hidden) tag(shown.request);
});
