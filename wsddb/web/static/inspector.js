// One word's ranked senses: their evidence, their examples, and the button that teaches one.

import { server } from "./api.js";
import { busy, byId, counted, fill, highlighted, html, meter, percent, POS_NAMES, slicer, spaced } from "./dom.js";
import { teach, unteach } from "./lessons.js";

const SENSES_AT_FIRST = 6;

export function inspect(word, text) {
  const lesson = lessonFor(word, text);
  // One scale for every sense, so that their bars can be compared.
  const scale = Math.max(1e-9, ...word.senses.flatMap((s) => Object.values(s.evidence).map(Math.abs)));
  const rows = word.senses.map((sense, rank) => {
    const isTaught = lesson?.sense_key === sense.sense_key;
    const action = isTaught
      ? html("button.taught", { onclick: busy(() => unteach(lesson)) }, "Undo")
      : html("button", { onclick: busy(() => teach(text, word.start, sense, lesson)) }, "Teach");
    action.ariaLabel = `${action.textContent} ${sense.sense_key}`;
    const hidden = rank >= SENSES_AT_FIRST && !isTaught;
    return html("li.sense", { hidden }, senseDetails(sense, rank, scale, isTaught), !server.status.read_only && action);
  });
  const showAll = (event) => {
    for (const row of rows) row.hidden = false;
    event.target.remove();
  };
  const more = rows.filter((row) => row.hidden).length;
  fill(byId("inspector"),
    html(`div.headword.pos-${word.pos}`,
      html("h2", spaced(word.lemma)),
      html("span.pos", POS_NAMES[word.pos]),
      html("span.quiet", counted(word.senses.length, "sense")),
      html("a", { href: `#sketch/${encodeURIComponent(word.lemma)}/${word.pos}` }, "Sketch →")),
    html(`ol.senses.pos-${word.pos}`, rows),
    more > 0 && html("button.more", { onclick: showAll }, `Show ${counted(more, "more sense")}`));
}

function lessonFor(word, text) {
  const slice = slicer(text);
  return server.lessons.findLast(
    (lesson) => lesson.start <= word.start && slice(word.start - lesson.start).startsWith(lesson.text));
}

function senseDetails(sense, rank, scale, isTaught) {
  return html("details", { open: rank === 0 },
    html("summary",
      html("span.confidence", html("b", percent(sense.confidence)), meter(sense.confidence)),
      html("span.meaning",
        html("span.definition", sense.definition),
        html("span.quiet",
          html("code", sense.sense_key), ` · ${sense.count ? counted(sense.count, "example") : "no examples"} `,
          isTaught && html("span.pill", "taught here")))),
    html("div.why",
      html("h3", "Evidence, against the word’s average sense"),
      html("dl.evidence", Object.entries(sense.evidence).map(([kind, value]) => evidenceBar(kind, value, scale))),
      sense.examples.length > 0 && [html("h3", "Learned from"), sense.examples.map(example)]));
}

function evidenceBar(kind, value, scale) {
  const isAgainst = value <= -0.005;
  return [
    html("dt", spaced(kind)),
    html("dd.track", html(`span.${isAgainst ? "against" : "for"}`, { "--share": Math.abs(value) / scale })),
    html("dd.number", `${isAgainst ? "−" : "+"}${Math.abs(value).toFixed(2)}`),
  ];
}

function example(found) {
  const shared = found.shared.length ? ` · shares ${found.shared.slice(0, 4).join(", ")}` : "";
  return html("blockquote", html("p", highlighted(found)),
    html("footer.quiet", `${found.corpus}, ${found.document}${shared}`));
}
