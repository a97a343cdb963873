// A word's uses in their sentences, in the order chosen, a page at a time.

import { get } from "./api.js";
import { counted, fill, figure, html, options, setValue, spaced } from "./dom.js";
import { kwic, metadataOf, pager, paging, sentenceOf, tagCells } from "./lines.js";
import { addressFor, select, wordView } from "./lookup.js";

const ORDERS = {
  "": "in the text’s order", left: "by left context", right: "by right context",
  confidence: "least certain first", unusual: "most unusual first", like: "most like a sentence",
};
const SCORES = { unusual: "how unusual", like: "likeness" };
const RELATED_WORDS = 12, LONGEST_LIKE = 1000;

const linkTo = (query) => addressFor("concordance", query);
const senses = select("sense", "Sense", [["", "any sense"]]);
const like = html("input.sentence", { name: "like", "aria-label": "The sentence to be like", placeholder: "A sentence with the word", maxlength: LONGEST_LIKE });

export const showConcordance = wordView("concordance", {
  fields: [senses, select("sort", "Order", Object.entries(ORDERS)), like],
  prepare: ({ sort }) => { like.hidden = like.disabled = sort !== "like"; },
  fetch: (query) => {
    const { word, pos, corpus, sense, sort } = query;
    return get("concordance", { word, pos, corpus, sense, ...(sort === "like" ? { like: query.like } : { sort }), ...paging(query) });
  },
  draw,
  shown: (found, query) => {
    const known = found.senses.map(({ sense_key, pos, definition }) => [sense_key, `${pos}. ${definition.slice(0, 70)}`]);
    setValue(fill(senses, options([["", "any sense"], ...known, ["none", "no tag"]])), query.sense);
  },
});

function draw({ lemma, total, lines, senses: known, other_lemmas, multiwords }, query) {
  const definitions = new Map(known.map((sense) => [sense.sense_key, sense.definition]));
  const isWaiting = query.sort === "like" && !query.like;
  const about = (line) => html("p", definitions.get(line.sense_key), " ", html("a.quiet",
    { href: linkTo({ ...query, sort: "like", like: sentenceOf(line).slice(0, LONGEST_LIKE), page: "" }) }, "Lines like this"));
  const more = (line) => [html("span.metadata.quiet", metadataOf(line).join(" · ")), tagCells(line)];
  const hasMetadata = lines.some((line) => metadataOf(line).length);
  return [
    related("Also a form of", other_lemmas, query),
    related("In multiwords", multiwords, query),
    html("div.card",
      html("div.card-head",
        html("h2", `${counted(total, "line")} of “${spaced(lemma)}”`),
        html("p.quiet", isWaiting ? "Type a sentence to sort by." : `The last figure is ${SCORES[query.sort] ?? "the tagger’s confidence"}.`),
        pager(query, total, linkTo)),
      !total && html("p.empty", "No stored text has such a use. ", html("code", "wsddb tag -i FILE --save NAME"), " adds text."),
      kwic(lines, { more: hasMetadata ? more : tagCells, about }),
      pager(query, total, linkTo, "bottom")),
  ];
}

function related(title, counts, { corpus, sort }) {
  const links = Object.entries(counts).map(([lemma, uses]) => html("a",
    { href: linkTo({ word: spaced(lemma), corpus, sort }) }, spaced(lemma), " ", html("span.quiet", figure(uses))));
  const rest = links.slice(RELATED_WORDS);
  return links.length > 0 && html("div.chips", html("span.quiet", title), links.slice(0, RELATED_WORDS),
    rest.length > 0 && html("details", html("summary.quiet", `${rest.length} more`), html("div.chips", rest)));
}
