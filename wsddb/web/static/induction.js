// A word's uses in clusters, and the step that makes a cluster a sense.

import { reload } from "./address.js";
import { get, server, write } from "./api.js";
import { confidence, counted, fill, html, POS_NAMES, spaced, toast } from "./dom.js";
import { kwic, pager, paging, tagCells } from "./lines.js";
import { addressFor, select, wordView } from "./lookup.js";

const MOST_CLUSTERS = 12, TYPICAL_LINES = 4;
const linkTo = (query) => addressFor("induce", query);
const numbers = Array.from({ length: MOST_CLUSTERS }, (_, n) => [String(n + 1), counted(n + 1, "cluster")]);

export const showInduction = wordView("induce", {
  fields: [select("clusters", "Number of clusters", [["", "as many as there are"], ...numbers])],
  fetch: (query) => {
    const { word, pos, corpus, clusters, cluster } = query;
    return get("induce", { word, pos, corpus, clusters, cluster, ...(cluster ? paging(query) : { limit: 0 }) });
  },
  draw: (found, query) => found.clusters.map((cluster) => clusterCard(cluster, found, query)),
});

function clusterCard(cluster, { lines, total }, query) {
  const { number, pos, size, share, collocates, typical, sense_key, definition, similarity, is_new } = cluster;
  const isOpen = Number(query.cluster) === number;
  const toggle = html("a", { href: linkTo({ ...query, cluster: !isOpen && number, page: "" }), "data-key": `lines ${number}` },
    isOpen ? "Typical lines only" : `All ${counted(size, "line")}`);
  return html(`article.card.sketch.cluster.pos-${pos}`,
    html("header", confidence(share),
      html("div.meaning",
        html("h2.definition", `${number}. ${collocates.map(([lemma]) => spaced(lemma)).join(", ") || "No words nearby"} `,
          is_new && html("span.pill", "no known sense fits")),
        sense_key && html("p", html("span.quiet", "Nearest known sense: "), definition, " ",
          html("span.quiet", html("code", sense_key), ` · cosine ${similarity.toFixed(2)}`)),
        html("p.quiet", `${POS_NAMES[pos] ?? pos} · ${counted(size, "use")} · `, toggle))),
    kwic(isOpen ? lines : typical.slice(0, TYPICAL_LINES), { more: tagCells }),
    isOpen && pager(query, total, linkTo, "bottom"),
    !server.status.read_only && adoptForm(cluster, query));
}

function adoptForm({ number, size }, { word, pos, corpus, clusters }) {
  const field = (label, attributes) => html("label", html("span.quiet", label), html("input", attributes));
  const button = html("button.primary", "Add the sense"), fault = html("p.fault", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    const which = { word, pos, corpus: [corpus].filter(Boolean), clusters: Number(clusters) || null, cluster: number, size };
    try {
      const { sense_key } = await write("POST", "adopt", { ...which, ...Object.fromEntries(new FormData(event.target)) });
      toast(`Added ${sense_key}. New text can get it at once, and saved text when it is saved again.`);
      server.dispatchEvent(new Event("change"));
      reload();
    } catch (error) {
      fill(fault, error.message);
      button.ariaDisabled = null;
    }
  };
  return html("details.adopt", html("summary", { "data-key": `adopt ${number}` }, "Make this a sense"),
    html("form", { onsubmit },
      field("Definition", { name: "definition", required: true, maxlength: 1000 }),
      field("Lexicon", { name: "lexicon", required: true, value: "induced" }),
      field("A kind of (optional)", { name: "kind_of", placeholder: "as building.n.01" }),
      button, fault));
}
