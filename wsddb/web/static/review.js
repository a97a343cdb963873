// A word's doubtful lines, one at a time, with a key for each sense.
//
// A key shows the next line at once. Its lesson is sent in the background, and the lines that
// remain are then tagged again and put in their new order.

import { get, server } from "./api.js";
import { writing } from "./controls.js";
import { counted, emptyCard, fill, html, length, meter, percent, POS_NAMES, spaced, toast } from "./dom.js";
import { addLesson, NONE } from "./lessons.js";
import { inContext, marked, metadataOf, sentenceOf } from "./lines.js";
import { wordView } from "./lookup.js";

const KEYS = "123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LINES = 30, MOST_LINES = 200;

const fetchLines = ({ word, pos, corpus }, lines = LINES) => get("review", { word, pos, corpus, lines });
const idOf = ({ line }) => JSON.stringify([line.corpus, line.document, line.start]);

let review = null, askedFrom = null;

export const showReview = wordView("review", {
  allCorpora: "all saved corpora",
  // Lessons that are still on their way must be in the answer.
  fetch: async (query) => {
    askedFrom = document.activeElement;
    await review?.work;
    return fetchLines(query);
  },
  draw: (found, query) => (review = new Review(found, query)).panel,
  shown: (_found, { word }) => {
    // Letters teach, so the focus must not be taken from someone who is typing or choosing.
    const focused = document.activeElement;
    const isInUse = focused.matches("select") || (focused.matches("input") && (focused !== askedFrom || focused.value.trim() !== word));
    if (!isInUse) review.panel.focus({ preventScroll: true });
  },
});

class Review {
  constructor({ lemma, total, senses, lines }, query) {
    Object.assign(this, { lemma, total, lines, query });
    // The senses that these lines may have get the digits. The keys then stay as they are.
    const weight = ({ sense_key }) => lines.reduce((sum, line) => sum + (line.alternatives[sense_key] ?? 0), 0);
    this.senses = senses.toSorted((a, b) => weight(b) - weight(a));
    this.answers = []; // the newest last, each with its `undo` once it is stored
    this.skipped = new Set();
    this.changed = new Set();
    this.work = Promise.resolve();
    this.waiting = 0;
    this.version = 0;
    // These stay, so that the list keeps its scroll and a screen reader hears of each new line.
    this.doubt = html("div.doubt", { "aria-live": "polite" });
    this.commands = html("div.commands");
    this.choices = html("div.card.choices");
    this.queue = html("div.card.queue");
    this.panel = html("div.review", { tabindex: 0, role: "group", "aria-label": "Lines to review", onkeydown: (event) => this.press(event) },
      html("div.card.current", html("p.quiet.unfocused", "Click here to use the keys"), this.doubt, this.commands), this.choices, this.queue);
    this.draw();
  }

  press(event) {
    const { key, ctrlKey, metaKey, altKey, repeat, target } = event;
    const action = ctrlKey || metaKey ? key === "z" && (() => this.undo()) : !altKey && this.actionOf(key, target);
    if (!action || this.panel.closest("[aria-busy]")) return;
    event.preventDefault();
    if (!repeat) this.refocus(action);
  }

  actionOf(key, target) {
    if (key === "ArrowRight") return () => this.skip();
    if (server.status.read_only) return null;
    if (key === "Backspace") return () => this.undo();
    if (key === "Enter") return target === this.panel && (() => this.accept());
    const sense = key === "0" ? NONE : key.length === 1 && this.senses[KEYS.indexOf(key)];
    return sense && (() => this.answer(sense));
  }

  accept() {
    if (this.lines.length) this.answer(this.lines[0].sense_key ? this.lines[0] : NONE);
  }

  answer({ sense_key, definition }) {
    const doubt = this.lines.shift();
    if (!doubt) return;
    const answer = { doubt, definition };
    this.answers.push(answer);
    this.later(async () => {
      answer.undo = (await addLesson(sentenceOf(doubt.line), length(doubt.line.left), sense_key)).undo;
    }, () => {
      this.answers = this.answers.filter((each) => each !== answer);
      this.putFirst(doubt);
    });
  }

  undo() {
    const answer = this.answers.pop();
    if (!answer) return;
    this.putFirst(answer.doubt);
    this.later(() => answer.undo?.(), () => this.answers.push(answer));
  }

  skip() {
    const doubt = this.lines.shift();
    if (!doubt) return;
    this.lines.push(doubt);
    this.skipped.delete(idOf(doubt));
    this.skipped.add(idOf(doubt));
    // Fetch more before the skipped ones come round again.
    if (this.lines.length > 1 && this.skipped.has(idOf(this.lines[1]))) this.later(() => {});
    else this.draw();
  }

  putFirst(doubt) {
    this.lines = [doubt, ...this.lines.filter((each) => idOf(each) !== idOf(doubt))];
  }

  /** Changes reach the server in the order of the keys. After the last, the lines are fetched again. */
  later(change, failed) {
    const version = ++this.version;
    this.waiting++;
    this.work = this.work.then(change).catch((error) => {
      failed();
      toast(error.message);
    });
    this.work.then(() => version === this.version && this.retag(version)).catch((error) => toast(error.message)).finally(() => {
      this.waiting--;
      this.draw();
    });
    this.draw();
  }

  async retag(version) {
    const { lines } = await fetchLines(this.query, Math.min(LINES + this.skipped.size, MOST_LINES));
    if (version !== this.version) return;
    const before = new Map(this.lines.map((doubt) => [idOf(doubt), doubt.sense_key]));
    this.changed = new Set(lines.filter((doubt) => before.has(idOf(doubt)) && before.get(idOf(doubt)) !== doubt.sense_key).map(idOf));
    const [current] = this.lines, skipped = [...this.skipped];
    this.lines = lines.toSorted((a, b) => skipped.indexOf(idOf(a)) - skipped.indexOf(idOf(b)));
    // The line that the user is reading keeps its place and its tag, since Enter may be on its way.
    if (current) this.putFirst(current);
  }

  draw() {
    const [current, ...rest] = this.lines;
    this.panel.classList.toggle("waiting", this.waiting > 0);
    if (!current || current !== this.drawn) {
      fill(this.doubt, current ? this.currentLine(current) : this.noLines());
      fill(this.choices, current && this.senseList(current)).hidden = !current;
    }
    this.drawn = current;
    fill(this.commands, this.commandsFor(current));
    fill(this.queue, this.nextLines(rest)).hidden = !rest.length;
  }

  noLines() {
    if (this.waiting) return html("p.empty", "Looking for more lines…");
    return this.total
      ? emptyCard("No line is left", `Every use of “${spaced(this.lemma)}” here has been taught.`)
      : emptyCard(`No saved text has “${spaced(this.lemma)}”`, html("code", "wsddb tag -i FILE --save NAME"), " adds text.");
  }

  currentLine(doubt) {
    const { line, sense_key, definition, confidence } = doubt;
    return [
      html("p.quiet", [`${line.corpus}, ${line.document}`, ...metadataOf(line)].join(" · ")),
      html("p.sentence", marked(line)),
      html("p", html("span.quiet", sense_key ? `The tagger says, ${percent(confidence)} sure: ` : "The tagger gives it no tag. "),
        html("kbd", this.keyOf(doubt)), " ", definition),
    ];
  }

  commandsFor(current) {
    const command = (label, key, onclick) => html("button", { "data-key": label, onclick }, label, " ", html("kbd", key));
    const mayWrite = !server.status.read_only, last = this.answers.at(-1);
    return [
      current && mayWrite && command("Accept", "Enter", this.clicked(() => this.accept())),
      current && command("Skip", "→", () => this.refocus(() => this.skip())),
      last && command("Undo", "Backspace", this.clicked(() => this.undo())),
      html("p.quiet", !mayWrite ? "This server is read-only."
        : last && `${counted(this.answers.length, "line")} taught, the last as: ${last.definition}`),
    ];
  }

  clicked(action) {
    return writing(() => this.refocus(action));
  }

  /** After a click the keys must still work, and Enter must not press that button again. */
  refocus(action) {
    this.panel.focus({ preventScroll: true });
    action();
    this.doubt.scrollIntoView({ block: "nearest" });
  }

  senseList(current) {
    const row = (sense, key = "") => {
      const share = current.alternatives[sense.sense_key];
      return html(`button.choice.pos-${sense.pos ?? "none"}`, {
        tabindex: key ? -1 : 0, disabled: server.status.read_only, title: sense.sense_key, "aria-keyshortcuts": key,
        "aria-current": sense.sense_key === (current.sense_key ?? NONE.sense_key) && "true", onclick: this.clicked(() => this.answer(sense)),
      },
      html("kbd", key), html("span", sense.pos && html("i", `${POS_NAMES[sense.pos]} `), sense.definition),
      share >= 0.005 && html("span.number", percent(share), meter(share)));
    };
    return [row(NONE, "0"), this.senses.map((sense, index) => row(sense, KEYS[index]))];
  }

  nextLines(doubts) {
    const row = (doubt) => html(this.changed.has(idOf(doubt)) ? "li.line.changed" : "li.line", { title: doubt.definition ?? "no tag" },
      inContext(doubt.line), html("kbd", this.keyOf(doubt)), html("span.number", percent(doubt.confidence)));
    return [
      html("div.card-head", html("h2", "Next, the least certain first"),
        html("p.quiet", this.waiting ? "Tagging them again…" : this.changed.size > 0 && `${counted(this.changed.size, "tag")} changed`)),
      html("ol.kwic", doubts.map(row)),
    ];
  }

  keyOf({ sense_key }) {
    return sense_key ? KEYS[this.senses.findIndex((sense) => sense.sense_key === sense_key)] ?? "…" : "0";
  }
}
