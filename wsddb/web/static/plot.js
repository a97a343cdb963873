// Rates over the values of a field: lines if the values are dates or numbers, and else groups of bars.

import { figure, html, svg } from "./dom.js";

export const SERIES = 6;
const HEIGHT = 280, TOP = 26, BOTTOM = 28, LEFT = 52, RIGHT = 8;
const LETTER = 7, LONGEST_LABEL = 16, WIDEST_BAR = 36, TICKS = 4;

/** Each series has a `slot` for its colour, a `name`, a `note`, and a value for each label. */
export function plot(labels, series, { width, places, unit }) {
  const highest = Math.max(1, ...series.flatMap(({ values }) => values));
  const step = roundUp(highest / TICKS), ticks = Math.ceil(highest / step);
  const band = (width - LEFT - RIGHT) / labels.length;
  const along = places ?? [...labels.keys()], first = Math.min(...along), span = Math.max(...along) - first;
  const x = (index) => LEFT + band / 2 + ((along[index] - first) / span) * (labels.length - 1) * band;
  const y = (value) => HEIGHT - BOTTOM - (value / (ticks * step)) * (HEIGHT - TOP - BOTTOM);
  const tip = ({ name, values }, index) => svg("title", `${name}, ${labels[index]}: ${figure(values[index])} ${unit}`);

  const line = (each) => [
    svg("polyline", { points: each.values.map((value, index) => `${x(index)},${y(value)}`).join(" ") }),
    each.values.map((value, index) => svg("circle", { cx: x(index), cy: y(value), r: Math.min(3.5, band / 2) }, tip(each, index))),
  ];
  const thickness = Math.min(WIDEST_BAR, (0.8 * band) / series.length);
  const bars = (each, place) => each.values.map((value, index) => svg("rect",
    { x: x(index) + (place - series.length / 2) * thickness, y: y(value), width: 0.9 * thickness, height: y(0) - y(value) }, tip(each, index)));

  const short = labels.map((label) => (label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label));
  let free = 0; // a label that would touch the last, or leave the figure, is left out
  const fits = (label, index) => {
    const half = (LETTER * (label.length + 1)) / 2, isFree = x(index) - half >= free && x(index) + half <= width + LETTER;
    if (isFree) free = x(index) + half;
    return isFree;
  };
  const description = `${series.map(({ name }) => name).join(", ")}: ${unit}, from ${labels[0]} to ${labels.at(-1)}`;
  return [
    svg("svg", { width, height: HEIGHT, role: "img", "aria-label": description },
      svg("text", { x: 0, y: 12 }, unit),
      Array.from({ length: ticks + 1 }, (_, tick) => [
        svg("path.grid", { d: `M${LEFT} ${y(tick * step)}H${width - RIGHT}` }),
        svg("text", { x: LEFT - 6, y: y(tick * step) + 4, "text-anchor": "end" }, figure(tick * step)),
      ]),
      short.map((label, index) => fits(label, index) && svg("text.label", { x: x(index), y: HEIGHT - 8, "text-anchor": "middle" }, label)),
      series.map((each, place) => svg(`g.series.series-${each.slot}`, places ? line(each) : bars(each, place)))),
    html("ul.legend", series.map(({ slot, name, note }) => html(`li.series-${slot}`, html("b", name), " ", html("span.quiet", note)))),
  ];
}

/** To 1, 2 or 5 times a power of ten. */
function roundUp(number) {
  const power = 10 ** Math.floor(Math.log10(number));
  return power * [1, 2, 5, 10].find((times) => times * power >= number);
}
