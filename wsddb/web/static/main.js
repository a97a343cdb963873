// Start the page, and show the view that the address names.

import { addressOf, readAddress, rename } from "./address.js";
import { refresh, server } from "./api.js";
import { showComparison } from "./comparison.js";
import { showConcordance } from "./concordance.js";
import { byId, counted, errorCard, fill, toast } from "./dom.js";
import { showInduction } from "./induction.js";
import { showLessons } from "./lessons.js";
import { showReference } from "./reference.js";
import { showReview } from "./review.js";
import { showSketch } from "./sketch.js";
import { showTagging } from "./tagging.js";
import { showVerbs } from "./verbs.js";

const VIEWS = {
  tag: showTagging, sketch: showSketch, concordance: showConcordance, induce: showInduction,
  compare: showComparison, review: showReview, verbs: showVerbs, taught: showLessons, api: showReference,
};

let visits = 0;

async function route() {
  const visit = ++visits;
  const address = readAddress();
  const isKnown = Object.hasOwn(VIEWS, address.view);
  const view = isKnown ? address.view : "tag";
  reveal(view);
  rename(isKnown ? addressOf(view, address.parts, address.settings) : "#tag");
  fill(byId("failure"));
  try {
    if (!server.status) await refresh();
    if (visit === visits) await VIEWS[view](address.parts, address.settings);
  } catch (error) {
    if (visit !== visits) return;
    byId(`view-${view}`).hidden = true;
    fill(byId("failure"), errorCard("This view cannot be shown", error, route));
  }
}

function reveal(view) {
  const wasInside = document.activeElement.closest("main > section");
  for (const link of document.querySelectorAll("nav [data-view]")) {
    const isShown = link.dataset.view === view;
    byId(`view-${link.dataset.view}`).hidden = !isShown;
    link.ariaCurrent = isShown ? "page" : null;
  }
  if (wasInside?.hidden) document.querySelector("main").focus();
}

function showStatus() {
  const { corpora, read_only } = server.status;
  const total = (field) => corpora.reduce((sum, corpus) => sum + corpus[field], 0);
  const facts = [counted(total("words"), "word"), counted(total("tagged"), "sense tag")];
  byId("status").textContent = [...facts, ...(read_only ? ["read-only"] : [])].join(" · ");
  byId("lesson-count").textContent = server.lessons.length;
  byId("lesson-count").hidden = !server.lessons.length;
}

addEventListener("unhandledrejection", (event) => {
  if (event.reason.status) event.preventDefault();
  toast(event.reason.message);
});
addEventListener("hashchange", route);
byId("skip").addEventListener("click", () => document.querySelector("main").focus());
server.addEventListener("change", showStatus);
route();
