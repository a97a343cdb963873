// The senses whose frequency differs most between two corpora, or over a metadata field.

import { addressOf, go, reload, rename } from "./address.js";
import { get, server } from "./api.js";
import { byId, counted, emptyCard, errorCard, figure, fill, html, options, POS_NAMES, signed, spaced } from "./dom.js";
import { pager, paging } from "./lines.js";
import { addressFor, corpusOptions, loader, posSelect, scopeNotes, searchForm, select, setFields, suggestions } from "./lookup.js";
import { plot, SERIES } from "./plot.js";

const PLOTTED_AT_FIRST = 4;
const FILTERS = {
  word: (word) => `“${word}” only`,
  pos: (pos) => `${POS_NAMES[pos] ?? pos}s only`,
  min_confidence: (least) => `tags at least ${100 * least}% sure`,
};

const linkTo = (query) => addressOf("compare", [], query);
const corpus = select("corpus", "Corpus"), against = select("against", "Against");
const period = select("period", "Period", [["", "any period"], ...["day", "month", "year", "decade"].map((each) => [each, `by ${each}`])]);
const form = searchForm("Compare", [
  corpus, against, period,
  html("input", { name: "word", "aria-label": "Word", placeholder: "Any word", maxlength: 200 }), posSelect(),
  select("min_confidence", "Least confidence", [["", "all tags"], ["0.5", "at least 50% sure"], ["0.8", "at least 80% sure"]]),
], ({ against: chosen, ...query }) => {
  const [, kind, name] = chosen.match(/^(\w*):?(.*)$/s);
  const isSameField = kind === "by" && name === current.by;
  go(linkTo({ ...query, period: isSameField && query.period, ...(kind && { [kind]: name }) }));
});
const results = html("div.stack.results"), load = loader(results);
fill(byId("view-compare"), form, results);

let current = {};
let redraw = () => {};

export async function showComparison(_parts, settings) {
  current = settings;
  setForm(settings); // at once, or a quick change would be made to the last comparison
  const fields = await get("fields");
  if (current !== settings) return;
  const tagged = server.status.corpora.filter((each) => each.tagged).map((each) => each.corpus);
  const query = current = settings.other || settings.by ? settings : { ...settings, ...firstComparison(settings.corpus, tagged, fields) };
  rename(linkTo(query));
  fill(corpus, corpusOptions("all corpora"));
  fill(against, options([...tagged.map((name) => [`other:${name}`, `against ${name}`]), ...fields.map((name) => [`by:${name}`, `by ${name}`])]));
  const { other, by, word, pos, min_confidence } = query;
  setForm(query);
  period.hidden = !query.period;
  if (!other && !by) {
    return fill(results, emptyCard("There is nothing to compare yet", "It takes two corpora with senses, or one with metadata. ",
      html("code", "wsddb tag -i FILE --save NAME"), " adds one."));
  }
  const scope = (lemma) => html("div.scope", scopeNotes(query, lemma, linkTo, FILTERS));
  const request = { corpus: [query.corpus, !by && other], by, period: query.period, word, pos, min_confidence, ...paging(query) };
  const found = await load(get("compare", request),
    (answer) => [scope(word && answer.senses[0]?.lemma), by ? overField(answer, query) : betweenCorpora(answer, query)],
    async (error) => [scope(), errorCard("No comparison", error, reload, await suggestions(error, word, (lemma) => linkTo({ ...query, word: lemma })))]);
  if (found?.period) period.hidden = false;
  if (found) redraw();
}

function setForm(query) {
  setFields(form, { ...query, against: query.by ? `by:${query.by}` : query.other && `other:${query.other}` });
}

function firstComparison(named, corpora, fields) {
  const first = named || corpora.findLast((name) => name !== "taught");
  const other = corpora.find((name) => name !== first);
  return other ? { corpus: first, other } : { by: fields[0] };
}

const senseCell = ({ sense_key, lemma, pos, definition }, corpus) => html("th", { scope: "row" },
  html("a", { href: addressFor("concordance", { word: spaced(lemma), pos, corpus, sense: sense_key }), title: sense_key }, spaced(lemma)),
  " ", html("span.quiet", definition));

const table = (title, note, { total }, query, headings, rows, above) => html("div.card",
  html("div.card-head", html("h2", title), html("p.quiet", note), pager(query, total, linkTo)),
  above,
  total ? html("table.differences", html("thead", html("tr", headings)), html("tbody", rows)) : html("p.empty", "No sense of that kind was tagged there."),
  pager(query, total, linkTo, "bottom"));

const heading = (selector, ...text) => html(selector, { scope: "col" }, text);

function betweenCorpora(found, query) {
  const { parts, words, senses } = found;
  const widest = Math.max(1, ...senses.map((sense) => Math.abs(sense.log_ratio)));
  const row = (sense) => html("tr", senseCell(sense, sense.peak),
    html("td.bar", html("div.track", html(`span.series-${sense.log_ratio < 0 ? "1.against" : "0.for"}`, { "--share": Math.abs(sense.log_ratio) / widest }))),
    html("td.number", signed(sense.log_ratio, 1)),
    sense.per_million.map((rate, index) => html("td.number.minor", { title: counted(sense.counts[index], "use") }, figure(rate))),
    html("td.number.minor", figure(sense.log_likelihood)));
  return table(`${parts[0]} against ${parts[1]}`, `${words.map((n) => counted(n, "word")).join(" and ")}. A log ratio of 1 is twice as frequent.`, found, query, [
    heading("th", "Sense"),
    heading("th.bar", html("div", html("span.series-1", `← ${parts[1]}`), html("span.series-0", `${parts[0]} →`))),
    heading("th.number", "Log ratio"),
    parts.map((part) => heading("th.number.minor", `${part}, per million`)),
    heading("th.number.minor", "Log-likelihood"),
  ], senses.map(row));
}

function overField(found, query) {
  const { parts, senses } = found, frame = html("div.plot");
  const wanted = query.plot?.split(" ") ?? senses.slice(0, PLOTTED_AT_FIRST).map((sense) => sense.sense_key);
  // A sense keeps its colour while others come and go.
  const slots = Array.from({ length: SERIES }, (_, slot) => senses.find((sense) => sense.sense_key === wanted[slot]));
  const places = placesOf(found);
  redraw = () => {
    const series = slots.flatMap((sense, slot) => (sense ? [{ slot, name: spaced(sense.lemma), note: sense.definition, values: sense.per_million }] : []));
    if (frame.clientWidth) fill(frame, plot(parts, series, { width: frame.clientWidth, places, unit: "uses per million words" }));
    for (const [index, box] of boxes.entries()) {
      box.checked = slots.includes(senses[index]);
      box.disabled = !box.checked && !slots.includes(undefined);
      box.className = box.checked ? `series-${slots.indexOf(senses[index])}` : "";
    }
  };
  const boxes = senses.map((sense) => html("input", { type: "checkbox", "aria-label": `Plot ${sense.sense_key}`, onchange: ({ target }) => {
    slots[slots.indexOf(target.checked ? undefined : sense)] = target.checked ? sense : undefined;
    rename(linkTo({ ...query, plot: slots.map((each) => each?.sense_key ?? "-").join(" ") }));
    redraw();
  } }));
  const row = (sense, index) => html("tr", html("td.tick", boxes[index]), senseCell(sense, query.corpus),
    html("td.number", sense.peak), html("td.number.minor", figure(sense.per_million[parts.indexOf(sense.peak)])),
    html("td.number", signed(sense.log_ratio, 1)), html("td.number.minor", figure(sense.log_likelihood)));
  return table(`${query.corpus || "All corpora"} by ${query.by}`, `${counted(parts.length, found.period ?? "value")}. Tick up to ${SERIES} senses to plot.`,
    found, { ...query, plot: "" }, [
      heading("th.tick", "Plot"), heading("th", "Sense"), heading("th.number", "Peak"), heading("th.number.minor", "Per million there"),
      heading("th.number", "Log ratio"), heading("th.number.minor", "Log-likelihood"),
    ], senses.map(row), senses.length > 0 && frame);
}

/** Where dates or numbers lie on an axis, so that a gap in them shows. Other values have no places. */
function placesOf({ parts, period }) {
  const places = parts.map((part) => (period ? Date.parse(part.replace(/s$/, "").replaceAll("/", "-")) : Number(part)));
  return places.every(Number.isFinite) && Math.max(...places) > Math.min(...places) ? places : null;
}

addEventListener("resize", () => redraw());
