// Teaching, undoing, and the list of what was taught.

import { call, refresh, server } from "./api.js";
import { busy, byId, counted, emptyCard, fill, highlighted, html, toast } from "./dom.js";

const post = (text, word, sense_key) => call("POST", "lessons", { text, word, sense_key });
const restore = (lesson) => post(lesson.text, lesson.start, lesson.sense_key).then(refresh);

/** `earlier` is the lesson that this one replaces, if any. */
export async function teach(text, start, sense, earlier) {
  const lesson = await post(text, start, sense.sense_key);
  await refresh();
  const run = () => (earlier?.id === lesson.id ? restore(earlier) : remove(lesson));
  toast(`Taught ${sense.sense_key}.`, { label: "Undo", run });
}

export async function unteach(lesson) {
  await remove(lesson);
  toast(`Removed that example of ${lesson.sense_key}.`);
}

const remove = (lesson) => call("DELETE", `lessons/${lesson.id}`).then(refresh);

export function showLessons() {
  const { lessons, status } = server;
  const row = (lesson) => html("li",
    html("div",
      html("p.prose", highlighted(lesson)),
      html("p.quiet", html("code", lesson.sense_key), ` · ${lesson.corpus}`)),
    !status.read_only && html("button", { onclick: busy(() => unteach(lesson)) }, "Remove"));
  fill(byId("view-taught"), lessons.length
    ? html("div.card",
      html("div.card-head", html("h2", counted(lessons.length, "taught example")),
        html("p.quiet", html("code", "wsddb forget taught"), " removes the whole corpus")),
      html("ul.rows", lessons.toReversed().map(row)))
    : emptyCard("Nothing has been taught yet",
      "Choose a word under ", html("a", { href: "#tag" }, "Senses"), " and press Teach beside the sense that it should have."));
}

server.addEventListener("change", showLessons);
