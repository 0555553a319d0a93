import { day, html, note, percent, svg } from "./dom.js";

const [WIDTH, HEIGHT, MARGIN] = [440, 170, 22];
const LEFT = 38;
const COLOURS = ["#2f6fde", "#e08a1e", "#1f9d74", "#c2448b", "#7a5cd6", "#1aa3c2", "#a8921a", "#d6503f", "#6b7686", "#5f9c2c"];

const legend = (entries) =>
  html("ul", { class: "legend" }, entries.map(([name, fill]) =>
    html("li", {}, svg("svg", { viewBox: "0 0 2 2", "aria-hidden": "true" }, svg("circle", { cx: 1, cy: 1, r: 1, fill })), name)));

const chart = (label, height, ...children) =>
  svg("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": label, class: "chart" }, children);

// Bars for one figure of `weeks`, and a line for the same of the class.
export function weekChart(name, weeks, figure, usual = []) {
  if (!weeks.length) return note("No activity has a time yet.");
  const most = Math.max(1, ...[...weeks, ...usual].map((week) => week[figure]));
  const tick = [1, 2, 5].map((digit) => digit * 10 ** Math.max(0, Math.floor(Math.log10(most / 2)))).find((each) => most <= 7 * each);
  const ticks = Array.from({ length: Math.ceil(most / tick) + 1 }, (_, at) => at * tick);
  const step = (WIDTH - LEFT) / weeks.length;
  const x = (at) => LEFT + (at + 0.5) * step;
  const y = (value) => HEIGHT - MARGIN - ((HEIGHT - MARGIN - 8) * value) / ticks.at(-1);
  const told = (at) => `Week of ${day(weeks[at].starts)}: ${weeks[at][figure]}${usual[at] ? `, class ${usual[at][figure]}` : ""}`;
  return [
    chart(weeks.map((_, at) => told(at)).join(". "), HEIGHT,
      ticks.map((value) => [
        svg("line", { x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value) }),
        svg("text", { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" }, value),
      ]),
      weeks.map((week, at) => [
        svg("rect", { x: x(at) - 0.32 * step, y: y(week[figure]), width: 0.64 * step, height: y(0) - y(week[figure]), rx: 3, fill: COLOURS[0] },
          svg("title", {}, told(at))),
        at % Math.ceil(weeks.length / 5) ? null : svg("text", { x: x(at), y: HEIGHT - 5, "text-anchor": "middle" }, day(week.starts, at ? "" : "numeric")),
      ]),
      svg("polyline", { points: usual.map((week, at) => `${x(at)},${y(week[figure])}`).join(" "), stroke: COLOURS[1] })),
    legend([[name, COLOURS[0]], ...(usual.length ? [["the class, on average", COLOURS[1]]] : [])]),
  ];
}

export function styleChart(points) {
  const groups = [...Map.groupBy(points, (point) => point.style)].sort((one, other) => other[1].length - one[1].length);
  const scale = (axis, size) => {
    const values = points.map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return (point) => 8 + (size - 16) * (most > least ? (point[axis] - least) / (most - least) : 0.5);
  };
  const [x, y, colour] = [scale("x", WIDTH), scale("y", 240), (at) => COLOURS[at % COLOURS.length]];
  return [
    chart("Each learner as a dot, near those who study alike", 240, groups.map(([, own], at) =>
      own.map((point) => svg("circle", { cx: x(point), cy: y(point), r: 3.5, fill: colour(at), opacity: 0.65 })))),
    legend(groups.map(([style, own], at) => [`${style} (${own.length})`, colour(at)])),
  ];
}

export const bars = (pairs) =>
  html("ul", { class: "bars" }, pairs.map(([name, share]) =>
    html("li", {}, html("span", {}, name), html("progress", { value: share, "aria-label": name }), html("span", {}, percent(share)))));
