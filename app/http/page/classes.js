import { ask, classNames } from "./api.js";
import { bars, styleChart, weekChart } from "./charts.js";
import { card, day, figures, heading, html, linkTo, note } from "./dom.js";

const FIRST_ROWS = 8;

function people(rows, presentation) {
  const line = (row) => html("tr", {}, [linkTo(["learner", row.learner, presentation], row.learner), row.used, day(row.last_seen)].map((cell) => html("td", {}, cell)));
  const table = (some) =>
    html("table", {}, html("tr", {}, ["Learner", "Items used", "Last seen"].map((name) => html("th", { scope: "col" }, name))), some.map(line));
  if (!rows.length) return note("Nobody.");
  const rest = rows.slice(FIRST_ROWS);
  return [table(rows.slice(0, FIRST_ROWS)), rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length.toLocaleString("en-GB")} more`), html("div", {}, table(rest)))];
}

export async function classView(id) {
  const [overview, nameOf] = await Promise.all([ask(["classes", id]), classNames()]);
  const { presentation, learners, today, usually_used, weeks, quiet, behind, weakest, styles } = overview;
  return [
    heading(nameOf(presentation)),
    figures([["Learners", learners], ["Quiet", quiet.length], ["Behind", behind.length], ["Latest activity", day(today)]]),
    html("div", { class: "columns" },
      card("Gone quiet", note("They have items left, and were not seen in the class’s latest 14 days."), people(quiet, presentation)),
      card("Fallen behind", note(`Still active, but with under half of the class’s median of ${usually_used} items.`), people(behind, presentation)),
      card("Weakest knowledge points", weakest.length
        ? [note("The class’s mean mastery."), bars(weakest.map((point) => [point.title, point.mastery]))]
        : note("This needs answers to exercises that name knowledge points, and the gcn model.")),
      card("Learning styles", styles.length ? styleChart(styles) : note("This needs resources of several known types, and the plrec model.")),
      card("Who studied each week", weekChart("learners", weeks, "learners"))),
  ];
}

export async function homeView() {
  const tile = ({ presentation, title, learners }) =>
    html("li", {}, linkTo(["class", presentation], [html("strong", {}, title), html("small", {}, `${presentation} · ${learners.toLocaleString("en-GB")} registered`)]));
  return [heading("Classes"), html("ul", { class: "tiles" }, (await ask(["classes"])).map(tile))];
}
