// Keywords in context, and the links between their pages.

import { oneTabStop } from "./controls.js";
import { figure, html, length, percent } from "./dom.js";
import { openLink } from "./tagging.js";

export const PAGE = 50;
const CONTEXT_CHARACTERS = 120;

export const sentenceOf = ({ left, text, right }) => left + text + right;
export const marked = ({ left, text, right }) => [left, html("mark", text), right];

const isLong = (context) => context.length > CONTEXT_CHARACTERS;

export const inContext = ({ left, text, right }) => [
  html("span.left", html("span", isLong(left) ? left.slice(-CONTEXT_CHARACTERS).replace(/^\S*/, "…") : left)),
  html("span.right", html("mark", text), isLong(right) ? right.slice(0, CONTEXT_CHARACTERS).replace(/\S*$/, "…") : right),
];

/** Each line opens to its whole sentence. `more(line)` gives the cells after it, and `about` adds to the source. */
export function kwic(lines, { more = () => [], about = () => [] } = {}) {
  const row = (line) => html("details.line",
    html("summary", html("span.source.quiet", line.document), inContext(line), more(line)),
    html("div.whole",
      html("p.prose", marked(line)),
      about(line),
      html("p.quiet", [`${line.corpus}, ${line.document}`, ...metadataOf(line), ""].join(" · "), openLink(sentenceOf(line), length(line.left)))));
  return lines.length > 0 && oneTabStop(html("div.kwic", lines.map(row)), "summary");
}

export const metadataOf = ({ metadata = {} }) => Object.entries(metadata).map(([field, value]) => `${field}: ${value}`);

export const tagCells = ({ sense_key, confidence, score }) => [
  html("code.key.quiet", sense_key ?? "no tag"),
  html("span.number", score?.toFixed(2) ?? (confidence === null ? "" : percent(confidence))),
];

export const pageOf = (query) => Math.max(1, Number.parseInt(query.page, 10) || 1);
export const paging = (query) => ({ limit: PAGE, offset: (pageOf(query) - 1) * PAGE });

export function pager(query, total, linkTo, place = "top") {
  const page = pageOf(query), pages = Math.max(1, Math.ceil(total / PAGE));
  const onclick = ({ target }) => place === "bottom" && target.closest(".card").scrollIntoView();
  const link = (label, to) => html("a", { href: linkTo({ ...query, page: to > 1 && to }), "data-key": `${label} ${place}`, onclick }, label);
  return (pages > 1 || page > 1) && html("p.pager",
    page > 1 && link("Previous", Math.min(page - 1, pages)),
    html("span.quiet", `page ${figure(page)} of ${figure(pages)}`),
    page < pages && link("Next", page + 1));
}
