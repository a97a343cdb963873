// What the views of one word share: the form, the address, and saying what exactly is on show.

import { addressOf, go, reload, rename } from "./address.js";
import { get, latestOnly, server } from "./api.js";
import { byId, errorCard, fill, html, options, POS_NAMES, setValue, spaced } from "./dom.js";

const TITLES = { sketch: "Sketch", concordance: "Concordance", induce: "Induce", review: "Review" };
const FILTERS = {
  pos: (pos) => `${POS_NAMES[pos] ?? pos}s only`,
  corpus: (corpus) => `in ${corpus} only`,
  sense: (sense) => `sense ${sense} only`,
};

let lastWord = "bank";

export const select = (name, label, pairs = []) => html("select", { name, "aria-label": label }, options(pairs));
export const posSelect = () => select("pos", "Part of speech", [["", "any part of speech"], ...Object.entries(POS_NAMES)]);
export const corpusOptions = (all) => options([["", all], ...server.status.corpora.map(({ corpus }) => [corpus])]);

/** A query is a word, a part of speech, a corpus and the view's own settings. */
export const addressFor = (view, { word, pos, corpus, ...settings }) => addressOf(view, [word, pos, corpus], settings);

/** A form that is sent as soon as one of its selects changes. */
export function searchForm(label, fields, send) {
  const form = html("form.card.search", { role: "search" }, fields, html("button.primary", label));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, value.trim()])));
  });
  form.addEventListener("change", ({ target }) => target.matches("select") && form.requestSubmit());
  return form;
}

export function setFields(form, query) {
  for (const field of form.querySelectorAll("[name]")) setValue(field, query[field.name]);
}

/** Fills `results` with what `draw` makes of an answer, or with the cause of a failure. */
export function loader(results) {
  const latest = latestOnly();
  return async (promise, draw, failed) => {
    results.ariaBusy = "true";
    const outcome = await latest(promise.then((answer) => ({ answer }), async (error) => ({ failure: await failed(error) })));
    if (!outcome) return null;
    fill(results, outcome.failure ?? draw(outcome.answer)).ariaBusy = null;
    return outcome.answer;
  };
}

/** Links to the words that one which was not found may have meant. */
export async function suggestions(error, word, linkTo) {
  const isUnknown = error.status === 400 && /^neither /.test(error.message);
  const lemmas = isUnknown ? await get("spellings", { word }).catch(() => []) : [];
  return lemmas.length > 0 && html("p.chips", "Did you mean", lemmas.map((lemma) => html("a", { href: linkTo(spaced(lemma)) }, spaced(lemma))));
}

/** Says that the word was changed, if it was, and names each filter with a link that drops it. */
export function scopeNotes(query, lemma, linkTo, filters = FILTERS) {
  const isChanged = lemma && spaced(lemma) !== spaced(query.word).toLowerCase();
  return [
    isChanged && html("span.changed", "Showing ", html("b", spaced(lemma)), ` for “${query.word}”`),
    Object.entries(filters).filter(([name]) => query[name]).map(([name, describe]) => html("a.filter",
      { href: linkTo({ ...query, [name]: "", page: "" }), title: "Remove this filter" }, describe(query[name]), " ✕")),
  ];
}

/**
 * Makes a view's `show` function. `fetch(query)` gives an answer with a `lemma`, `draw(answer, query)`
 * its cards, and `shown(answer, query)` is told when they are on the page.
 */
export function wordView(view, { fields = [], allCorpora = "all corpora", prepare, fetch, draw, shown }) {
  const linkTo = (query) => addressFor(view, query), corpora = select("corpus", "Corpus");
  const word = html("input.headline", { name: "word", "aria-label": "Word", placeholder: "A word, such as bank", required: true, maxlength: 200 });
  let current = {};
  const form = searchForm(TITLES[view], [word, posSelect(), corpora, fields], (query) => {
    // A sense belongs to one word, and so does a sentence to be like.
    const isSame = query.word === current.word;
    go(linkTo({ ...query, sense: isSame && query.pos === current.pos && query.sense, like: isSame && query.like }));
  });
  const results = html("div.stack.results"), load = loader(results);
  fill(byId(`view-${view}`), form, results);

  const scope = (query, lemma) => html("div.scope", scopeNotes(query, lemma, linkTo), lemma && html("span.links",
    Object.entries(TITLES).filter(([other]) => other !== view)
      .map(([other, title]) => html("a", { href: addressOf(other, [spaced(lemma), query.pos, query.corpus]) }, title))));

  return async ([word, pos = "", corpus = ""], settings) => {
    lastWord = spaced(word || lastWord);
    const query = current = { ...settings, word: lastWord, pos, corpus };
    rename(linkTo(query));
    fill(corpora, corpusOptions(allCorpora));
    setFields(form, query);
    prepare?.(query);
    const answer = await load(fetch(query), (found) => [scope(query, found.lemma), draw(found, query)], async (error) => [
      scope(query),
      errorCard(`Nothing to show for “${query.word}”`, error, reload,
        await suggestions(error, query.word, (other) => linkTo({ word: other, corpus }))),
    ]);
    if (answer) shown?.(answer, query);
  };
}
