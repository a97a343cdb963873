// One word's ranked senses and rival readings: their evidence, and the buttons that teach them.

import { addressOf } from "./address.js";
import { get, server } from "./api.js";
import { arrowKeys, writing } from "./controls.js";
import {
  byId, confidence, counted, fill, highlighted, html, percent, POS_NAMES, signed, slicer, spaced, withKey,
  WRITTEN, writtenExamples,
} from "./dom.js";
import { keyOf, NONE, teach, unteach } from "./lessons.js";

const SENSES_AT_FIRST = 6;
const inspector = arrowKeys(byId("inspector"), ".teach, .more");

/** `word` is a tag or an untagged word of `text`. `back` returns the focus to it. */
export function inspect(chosen) {
  const { word, explanation, lesson, back } = chosen, { lemma, pos, senses, readings, is_withheld } = explanation;
  const none = readings.find((reading) => !reading.pos)?.confidence ?? 0;
  const noneRow = html("li.sense.pos-none",
    html("div.summary", confidence(none), meaning(NONE, lesson, "the word gets no tag")), teachButton(chosen, NONE));
  const rows = rankedRows(chosen);
  const more = rows.filter((row) => row.hidden);
  const showAll = ({ currentTarget }) => {
    for (const row of more) row.hidden = false;
    (more[0].querySelector(".teach") ?? more[0].querySelector("summary")).focus();
    currentTarget.parentNode.remove();
  };
  fill(inspector,
    html(`div.headword.pos-${pos}`,
      html("h2", spaced(lemma)),
      html("span.pos", POS_NAMES[pos]),
      html("span.quiet", counted(senses.length, "sense")),
      html("span.links",
        html("button.back", { onclick: back }, "↑ Text"),
        html("a", { href: addressOf("sketch", [lemma, pos]) }, "Sketch →"))),
    !word.sense_key && html("p.notice", is_withheld
      ? "This word gets no tag here. These are the senses that it could have."
      : "This word gets no tag, as its best sense is in another lexicon."),
    html(`ol.senses.pos-${pos}`,
      is_withheld && noneRow, rows,
      more.length > 0 && html("li", html("button.more", { onclick: showAll }, `Show ${counted(more.length, "more sense")}`)),
      !is_withheld && noneRow),
    otherReadings(chosen));
  // A lesson moves its sense to the top, and the focus with it.
  if (inspector.contains(document.activeElement)) {
    const button = lesson ? withKey(inspector, keyOf(lesson)) : document.activeElement;
    (button === inspector ? inspector.querySelector(".teach") : button)?.focus({ preventScroll: true });
    document.activeElement.scrollIntoView({ block: "nearest" });
  }
}

function teachButton({ text, word, lesson }, { sense_key }, start = word.start) {
  if (server.status.read_only) return false;
  const isTaught = lesson && keyOf(lesson) === sense_key;
  const act = () => inspector.ariaBusy || (isTaught ? unteach(lesson) : teach(text, start, sense_key));
  const label = isTaught ? "Undo" : "Teach";
  return html(isTaught ? "button.teach.taught" : "button.teach",
    { "data-key": sense_key, "aria-label": `${label} ${sense_key}`, onclick: writing(act) }, label);
}

const examplesOf = ({ count }) => (count ? counted(count, "example") : "no examples");

const meaning = (sense, lesson, note = examplesOf(sense)) => html("span.meaning",
  html("span.definition", sense.definition),
  html("span.quiet", html("code", sense.sense_key), ` · ${note} `,
    lesson && keyOf(lesson) === sense.sense_key && html("span.pill", "taught here")));

function rankedRows(chosen) {
  const { senses, is_withheld } = chosen.explanation;
  // One scale for every sense, so that their bars can be compared.
  const scale = Math.max(1e-9, ...senses.flatMap((s) => Object.values(s.evidence).map(Math.abs)));
  const focused = document.activeElement.dataset.key;
  const shown = senses.findIndex((sense) => sense.sense_key === focused) < SENSES_AT_FIRST ? SENSES_AT_FIRST : Infinity;
  return senses.map((sense, rank) => html("li.sense", { hidden: rank >= shown },
    html("details", { open: rank === 0 && !is_withheld },
      html("summary.summary", confidence(sense.confidence), meaning(sense, chosen.lesson)),
      html("div.why",
        html("h3", "Evidence, against the word’s average sense"),
        html("dl.evidence", Object.entries(sense.evidence).map(([kind, value]) => evidenceBar(kind, value, scale))),
        sense.examples.length > 0 && [html("h3", "Learned from"), sense.examples.map(example)],
        sense.written.length > 0 && [html("h3", WRITTEN), writtenExamples(sense.written)])),
    teachButton(chosen, sense)));
}

function evidenceBar(kind, value, scale) {
  return [
    html("dt", spaced(kind)),
    html("dd.track", html(`span.${value < 0 ? "against" : "for"}`, { "--share": Math.abs(value) / scale })),
    html("dd.number", signed(value, 2)),
  ];
}

function example(found) {
  const shared = found.shared.length ? ` · shares ${found.shared.slice(0, 4).join(", ")}` : "";
  return html("blockquote", html("p", highlighted(found)),
    html("footer.quiet", `${found.corpus}, ${found.document}${shared}`));
}

/** The rivals that the tagger weighed, a multiword's later words, and any lemma that the user names. */
function otherReadings(chosen) {
  const { text, word, explanation: own } = chosen, slice = slicer(text);
  const rivals = own.readings.filter(({ lemma, pos }) => pos && (lemma !== own.lemma || pos !== own.pos));
  const reading = (title, query, start) => {
    const list = html("ul.senses");
    const ontoggle = ({ target }) => target.open && listSenses(list, chosen, query, start);
    return html("details.rival", { ontoggle }, html("summary", title), list);
  };
  const found = html("ul.senses"), input = html("input", { required: true, "aria-label": "Another lemma or phrase", placeholder: "Another lemma or phrase" });
  const onsubmit = (event) => {
    event.preventDefault();
    listSenses(found, chosen, { word: input.value });
  };
  return html("section.rivals",
    html("h3", "Other readings"),
    rivals.map(({ lemma, pos, confidence: share }) => reading(
      [html("b", spaced(lemma)), ` ${POS_NAMES[pos]} `, html("span.quiet", percent(share))], { word: lemma, pos, lemma })),
    word.spans.slice(1).map(([start, end]) => reading([html("b", slice(start, end)), " by itself"], { word: slice(start, end) }, start)),
    html("form", { onsubmit }, input, html("button", "List senses")), found);
}

async function listSenses(list, chosen, { word, pos, lemma }, start) {
  const row = (sense) => html("li.sense",
    html("div.summary", meaning(sense, chosen.lesson, `${spaced(sense.lemma)}, ${POS_NAMES[sense.pos]}`)),
    teachButton(chosen, sense, start));
  try {
    const senses = (await get("senses", { word, pos })).filter((sense) => !lemma || sense.lemma === lemma);
    fill(list, senses.length ? senses.map(row) : html("li.notice", `No lexicon has “${spaced(word)}”.`));
  } catch (error) {
    fill(list, html("li.notice", { role: "alert" }, error.message));
  }
}
