// A word's sketch: a card for each sense, with its partners by relation and its lines.

import { rename } from "./address.js";
import { get } from "./api.js";
import { oneTabStop } from "./controls.js";
import { byId, confidence, counted, html, POS_NAMES, spaced, withKey, WRITTEN, writtenExamples } from "./dom.js";
import { kwic, marked } from "./lines.js";
import { addressFor, wordView } from "./lookup.js";

const HIGHEST_LOG_DICE = 14;
const view = byId("view-sketch");

export const showSketch = wordView("sketch", {
  fetch: ({ word, pos, corpus }) => get("sketch", { word, pos, corpus, partners: 5 }),
  draw: cards,
  shown: (_sketch, { partner }) => partner && openPartner(withKey(view, partner), "center"),
});

const asLine = (line) => ({ ...line, text: line.keyword });

function cards({ lemma, senses }, query) {
  const tagged = senses.reduce((sum, sense) => sum + (sense.sense_key ? sense.count : 0), 0);
  const unseen = senses.filter((sense) => !sense.count);
  const unseenRow = (sense) => html("li",
    html("div.meaning", html("span.prose", sense.definition), writtenExamples(sense.written.slice(0, 1))),
    html("code.quiet", sense.sense_key));
  return [
    senses.filter((sense) => sense.count).map((sense) => senseCard(lemma, sense, tagged, query)),
    unseen.length > 0 && html("div.card",
      html("div.card-head", html("h2", `${counted(unseen.length, "sense")} not seen`),
        html("p.quiet", WRITTEN)),
      html("ul.rows", unseen.map(unseenRow))),
  ];
}

function senseCard(lemma, sense, tagged, query) {
  const facts = [POS_NAMES[sense.pos], sense.synset, sense.automatic && `${sense.automatic} automatic`];
  const uses = { word: spaced(lemma), pos: sense.pos in POS_NAMES ? sense.pos : "", corpus: query.corpus, sense: sense.sense_key ?? "none" };
  return html(`article.card.sketch.pos-${sense.sense_key ? sense.pos : "none"}`,
    html("header",
      sense.sense_key && confidence(sense.count / tagged),
      html("div.meaning",
        html("h2.definition", sense.definition ?? "Uses without a sense tag"),
        html("p.quiet", sense.sense_key && [html("code", sense.sense_key), " · "], facts.filter(Boolean).map((fact) => `${fact} · `),
          html("a", { href: addressFor("concordance", uses) }, counted(sense.count, "use"))))),
    sense.relations.length > 0 && oneTabStop(
      html("div.relations", sense.relations.map((relation) => relationList(sense, relation, query))), ".partner"),
    kwic(sense.lines.map(asLine)),
    sense.written.length > 0 && html("details.written", html("summary.quiet", WRITTEN), writtenExamples(sense.written)));
}

function relationList(sense, { relation, partners }, query) {
  const row = ({ lemma, pos, count, log_dice, line }) => {
    const key = [sense.sense_key ?? sense.pos, relation, lemma, pos].join(",");
    const onclick = ({ currentTarget: button }) => {
      const isOpening = button.ariaExpanded !== "true";
      openPartner(isOpening ? button : null, "nearest");
      rename(addressFor("sketch", { ...query, partner: isOpening && key }));
    };
    return html("div",
      html("button.partner", { "--share": Math.max(0, log_dice) / HIGHEST_LOG_DICE, "data-key": key, "aria-expanded": "false", onclick },
        html("span", spaced(lemma)), html("span.number", `${count}×`), html("span.number", log_dice.toFixed(1))),
      html("blockquote", { hidden: true }, html("p", marked(asLine(line))), html("footer.quiet", `${line.corpus}, ${line.document}`)));
  };
  return html("section", html("h3", html("span", relation), html("span.quiet", "logDice")), partners.map(row));
}

/** A partner's sentence opens right under it, in place of any other. */
function openPartner(chosen, block) {
  for (const button of view.querySelectorAll(".partner")) {
    button.ariaExpanded = String(button === chosen);
    button.nextSibling.hidden = button !== chosen;
  }
  chosen?.parentNode.scrollIntoView({ block });
}
