// Teaching, undoing, and the list of what was taught.

import { refresh, server, write } from "./api.js";
import { writing } from "./controls.js";
import { byId, counted, emptyCard, fill, highlighted, html, length, toast } from "./dom.js";

export const NONE = { sense_key: "none", definition: "no sense: a name, or a use that no lexicon lists" };
export const keyOf = (lesson) => (/%none:.$/.test(lesson.sense_key) ? NONE.sense_key : lesson.sense_key);
const meaningOf = (lesson) => (keyOf(lesson) === NONE.sense_key ? NONE : lesson).definition;

const remove = (lesson) => write("DELETE", `lessons/${lesson.id}`);
const restore = ({ text, start, sense_key, corpus }) => write("POST", "lessons", { text, word: start, sense_key, corpus });

/** Gives the lesson, and a function that puts back what was there before it. */
export async function addLesson(text, start, sense_key) {
  const before = server.lessons;
  const lesson = await write("POST", "lessons", { text, word: start, sense_key });
  const replaced = before.find(({ id }) => id === lesson.id);
  return { lesson, undo: () => (replaced ? restore(replaced) : remove(lesson)) };
}

export async function teach(text, start, sense_key) {
  const { lesson, undo } = await addLesson(text, start, sense_key);
  toast(`Taught “${lesson.word}” as: ${meaningOf(lesson)}`, { label: "Undo", run: undo });
}

export async function unteach(lesson) {
  await remove(lesson);
  toast(`Removed the lesson for “${lesson.word}”.`, { label: "Undo", run: () => restore(lesson) });
}

// Removed lessons keep their rows until the view is left, so nothing moves under the pointer.
let listed = new Map();
const removedHere = new Set();

export function showLessons() {
  listed = new Map();
  removedHere.clear();
  drawLessons();
  return refresh();
}

function drawLessons() {
  const stored = new Set(server.lessons.map(({ id }) => id));
  for (const lesson of server.lessons) listed.set(lesson.id, lesson);
  const lessons = [...listed.values()].filter(({ id }) => stored.has(id) || removedHere.has(id));
  fill(byId("view-taught"), lessons.length
    ? html("div.card",
      html("div.card-head", html("h2", counted(stored.size, "taught example")),
        html("p.quiet", html("code", "wsddb forget taught"), " removes the whole corpus")),
      html("ul.rows", lessons.reverse().map((lesson) => lessonRow(lesson, stored.has(lesson.id)))))
    : emptyCard("Nothing has been taught yet",
      "Choose a word under ", html("a", { href: "#tag" }, "Senses"), " and press Teach beside the sense that it should have."));
}

function lessonRow(lesson, isStored) {
  const take = () => {
    removedHere.add(lesson.id);
    return remove(lesson);
  };
  const putBack = async () => {
    // The sentence may be cut otherwise this time, which gives it another id.
    if ((await restore(lesson)).id !== lesson.id) removedHere.delete(lesson.id);
    drawLessons();
  };
  const key = { "data-key": lesson.id };
  return html(isStored ? "li.lesson" : "li.lesson.removed",
    html("div.meaning",
      html("p.prose", highlighted({ ...lesson, end: lesson.start + length(lesson.word) })),
      html("p", meaningOf(lesson)),
      html("p.quiet", html("code", keyOf(lesson)), ` · ${lesson.corpus}`)),
    !server.status.read_only && html("div.actions", isStored
      ? html("button", { ...key, onclick: writing(take) }, "Remove")
      : [html("button", { ...key, onclick: writing(putBack) }, "Undo"), html("span.quiet", "Removed")]));
}

server.addEventListener("change", () => byId("view-taught").hidden || drawLessons());
