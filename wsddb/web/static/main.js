// Start the page, and show the view that the address names: #sketch/bank, #verbs/close and so on.

import { refresh, server } from "./api.js";
import { byId, counted, toast } from "./dom.js";
import { showLessons } from "./lessons.js";
import { showReference } from "./reference.js";
import { showSketch } from "./sketch.js";
import { showTagging } from "./tagging.js";
import { showVerbs } from "./verbs.js";

const VIEWS = {
  tag: showTagging, sketch: showSketch, verbs: showVerbs, taught: showLessons, api: showReference,
};

function route() {
  const [wanted, ...rest] = location.hash.slice(1).split("/");
  const view = Object.hasOwn(VIEWS, wanted) ? wanted : "tag";
  for (const name of Object.keys(VIEWS)) {
    byId(`view-${name}`).hidden = name !== view;
    document.querySelector(`nav a[href="#${name}"]`).ariaCurrent = name === view ? "page" : null;
  }
  return VIEWS[view](...rest.map(decodeURIComponent));
}

function showStatus() {
  const { corpora, read_only } = server.status;
  const total = (field) => corpora.reduce((sum, corpus) => sum + corpus[field], 0);
  const facts = [counted(total("words"), "word"), counted(total("tagged"), "sense tag")];
  byId("status").textContent = [...facts, ...(read_only ? ["read-only"] : [])].join(" · ");
  byId("lesson-count").textContent = server.lessons.length;
  byId("lesson-count").hidden = !server.lessons.length;
}

addEventListener("unhandledrejection", (event) => toast(event.reason.message));
addEventListener("hashchange", route);
server.addEventListener("change", showStatus);
refresh().then(route);
