import { html, note, percent, svg } from "./dom.js";

const MASTERED = 0.7;
const KINDS = { weak: "weak", mastered: "mastered", untried: "not tried yet" };

const kindOf = ({ mastery, tried }) => (mastery == null ? null : !tried ? "untried" : mastery < MASTERED ? "weak" : "mastered");

// Linked points in a row for each level, with lines drawn behind them wherever the browser has put them. Then the rest.
export function conceptMap(concepts, choose) {
  const buttons = new Map();
  const lines = svg("svg", { "aria-hidden": "true" });
  const links = concepts.flatMap(({ id, rests_on }) => rests_on.map((from) => [from, id]));
  let chosen;

  function button(concept) {
    const { id, title, mastery } = concept;
    const onclick = () => {
      chosen = id;
      for (const [other, each] of buttons) each.setAttribute("aria-pressed", other === id);
      draw();
      choose(id, title);
    };
    const attributes = { class: kindOf(concept), title: KINDS[kindOf(concept)], "aria-pressed": "false", onclick };
    buttons.set(id, html("button", attributes, title, mastery != null && html("small", {}, ` ${percent(mastery)}`)));
    return buttons.get(id);
  }

  function line([from, to]) {
    const [start, end] = [buttons.get(from), buttons.get(to)];
    const [x1, y1] = [start.offsetLeft + start.offsetWidth / 2, start.offsetTop + start.offsetHeight];
    const [x2, y2] = [end.offsetLeft + end.offsetWidth / 2, end.offsetTop];
    const curve = `M${x1},${y1} C${x1},${(y1 + y2) / 2} ${x2},${(y1 + y2) / 2} ${x2},${y2}`;
    return svg("path", { d: curve, class: [from, to].includes(chosen) ? "chosen" : null });
  }

  const draw = () => lines.replaceChildren(...links.map(line));
  const linked = new Set(links.flat());
  const levels = Map.groupBy(concepts.filter(({ id }) => linked.has(id)), (concept) => concept.level);
  const loose = concepts.filter(({ id }) => !linked.has(id)).sort((one, other) => other.tried - one.tried || one.mastery - other.mastery);
  const map = html("div", { class: "map" }, lines,
    concepts.some(kindOf) && html("p", { class: "note key" }, "Estimated mastery:", Object.entries(KINDS).map(([kind, name]) => html("span", { class: kind }, name))),
    links.length > 0 && note("A line leads down from a point to one that rests on it."),
    [...levels.values()].map((level) => html("div", {}, level.map(button))),
    loose.length > 0 && [note("These are linked to no other point of this course."), html("div", { class: "loose" }, loose.map(button))]);
  new ResizeObserver(draw).observe(map);
  return map;
}
