// A word's sketch: a card for each sense, with its partners by relation and its lines.

import { latestOnly, server } from "./api.js";
import { byId, counted, emptyCard, fill, html, meter, percent, POS_NAMES, spaced } from "./dom.js";

const HIGHEST_LOG_DICE = 14, CONTEXT_CHARACTERS = 120;
const FIELDS = ["sketch-word", "sketch-pos", "sketch-corpus"].map(byId);
const sketchCall = latestOnly();

export async function showSketch(word = FIELDS[0].value || "bank", pos = "", corpus = "") {
  const corpora = server.status.corpora.map((c) => html("option", { value: c.corpus }, c.corpus));
  fill(byId("sketch-corpus"), html("option", { value: "" }, "all corpora"), corpora);
  [spaced(word), pos, corpus].forEach((value, index) => { FIELDS[index].value = value; });
  try {
    const sketch = await sketchCall("GET", `sketch?${new URLSearchParams({ word, pos, corpus, partners: 5 })}`);
    if (sketch) fill(byId("sketch"), cards(sketch));
  } catch (error) {
    fill(byId("sketch"), emptyCard("No sketch", error.message));
  }
}

function cards({ senses }) {
  const tagged = senses.reduce((sum, sense) => sum + (sense.sense_key ? sense.count : 0), 0);
  const unseen = senses.filter((sense) => !sense.count);
  const unseenRow = (sense) => html("li", html("span.prose", sense.definition), html("code.quiet", sense.sense_key));
  return [
    senses.filter((sense) => sense.count).map((sense) => senseCard(sense, tagged)),
    unseen.length > 0 && html("div.card",
      html("div.card-head", html("h2", `${counted(unseen.length, "sense")} not seen`)),
      html("ul.rows", unseen.map(unseenRow))),
  ];
}

function senseCard(sense, tagged) {
  const lines = html("table.kwic", sense.lines.map(lineRow));
  const showLine = (event, partner) => {
    for (const button of card.querySelectorAll(".partner")) button.ariaPressed = String(button === event.currentTarget);
    fill(lines, lineRow(partner.line));
  };
  const facts = [POS_NAMES[sense.pos], sense.synset, counted(sense.count, "use"), sense.automatic && `${sense.automatic} automatic`];
  const card = html(`article.card.sketch.pos-${sense.sense_key ? sense.pos : "none"}`,
    html("header",
      sense.sense_key && html("span.confidence", html("b", percent(sense.count / tagged)), meter(sense.count / tagged)),
      html("div.meaning",
        html("h2.definition", sense.definition ?? "Uses without a sense tag"),
        html("p.quiet", sense.sense_key && [html("code", sense.sense_key), " · "], facts.filter(Boolean).join(" · ")))),
    sense.relations.length > 0 && html("div.relations", sense.relations.map((relation) => relationList(relation, showLine))),
    lines);
  return card;
}

function relationList({ relation, partners }, showLine) {
  const row = (partner) => html("button.partner",
    { "--share": Math.max(0, partner.log_dice) / HIGHEST_LOG_DICE, title: "Show a sentence", onclick: (event) => showLine(event, partner) },
    html("span", spaced(partner.lemma)), html("span.number", `${partner.count}×`), html("span.number", partner.log_dice.toFixed(1)));
  return html("section", html("h3", html("span", relation), html("span.quiet", "logDice")), partners.map(row));
}

function lineRow({ corpus, document, left, keyword, right }) {
  return html("tr",
    html("td.source.quiet", { title: `${corpus}, ${document}` }, document),
    html("td.left", html("div", html("span", left.slice(-CONTEXT_CHARACTERS)))),
    html("td.right", html("mark", keyword), right.slice(0, CONTEXT_CHARACTERS)));
}

function submit(event) {
  event.preventDefault();
  location.hash = ["sketch", ...FIELDS.map((field) => encodeURIComponent(field.value.trim()))].join("/");
}

byId("sketch-form").addEventListener("submit", submit);
for (const select of FIELDS.slice(1)) select.addEventListener("change", submit);
