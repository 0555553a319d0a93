import { ask, classNames } from "./api.js";
import { bars, weekChart } from "./charts.js";
import { conceptMap } from "./concepts.js";
import { addressOf, awaited, card, day, figures, heading, html, linkTo, message, note, outside } from "./dom.js";

const LISTED = 5;
const MOST_FOUND = 60;

const entry = (step, title, ...lines) => html("li", { "data-step": step }, html("strong", {}, title), lines.filter(Boolean).map(note));

const steps = (entries, notes) => [html("ol", { class: "steps" }, entries), notes.map(message)];

async function nextUp(learner, presentation) {
  const { recommendations, notes } = await ask(["learners", learner, "recommendations"], { presentation, k: LISTED });
  return steps(recommendations.map((row) => entry(row.rank, outside(row.url, row.title), row.reason)), notes);
}

async function practice(learner) {
  const { exercises, notes } = await ask(["learners", learner, "practice"], { k: LISTED });
  return steps(exercises.map((row) => entry(row.rank, row.title, row.reason)), notes);
}

async function pathTo(learner, goal, title) {
  const path = await ask(["learners", learner, "path"], { goal });
  const entries = path.steps.map(({ step, title, reason, resource_title: study, exercise_title: solve }) =>
    entry(step, title, reason, study && `Study: ${study}`, solve && `Solve: ${solve}`));
  return [html("h3", {}, `The path to “${title}”`), steps(entries, path.notes)];
}

function conceptCard(learner, concepts) {
  const path = html("div", { class: "path", "aria-live": "polite" }, note("Choose a knowledge point to see the path to it."));
  const map = conceptMap(concepts, (goal, title) => path.replaceChildren(awaited(() => pathTo(learner, goal, title))));
  return card("Concept map", html("div", { class: "beside" }, map, path));
}

function registration({ learner, style, shares }, { presentation, progress, usually_used, weeks, class_weeks, concepts }) {
  const used = [["Items used", progress.used], ["Class median", usually_used], ["Last seen", day(progress.last_seen)]];
  return [
    html("div", { class: "columns" },
      card("What to study next", note("Reasons are worded for the learner."), awaited(() => nextUp(learner, presentation))),
      html("div", {},
        card("Study days a week", figures(used), weekChart(learner, weeks, "days", class_weeks)),
        style && card(`Learning style: ${style}`, note("Where their clicks go."), bars(Object.entries(shares))))),
    concepts.some((concept) => concept.mastery != null) && card("What to practise", awaited(() => practice(learner))),
    concepts.length > 0 && conceptCard(learner, concepts),
  ];
}

const lastSeen = (own) => own.progress.last_seen ?? "";

// In the presentation that is asked for, or else where they were last seen.
export async function learnerView(id, presentation) {
  const [profile, { profile_url }, nameOf] = await Promise.all([ask(["learners", id, "profile"]), ask(["page"]), classNames()]);
  const { learner, registrations } = profile;
  const latest = registrations.toSorted((one, other) => lastSeen(other).localeCompare(lastSeen(one)))[0];
  const first = registrations.find((own) => own.presentation === presentation) ?? latest;
  const [shown, where] = [html("div"), html("span")];
  const show = (own) => {
    shown.replaceChildren(html("div", {}, registration(profile, own)));
    where.replaceChildren(linkTo(["class", own.presentation], `The class: ${nameOf(own.presentation)}`));
  };
  if (first) show(first);
  const onchange = (event) => {
    const own = registrations[event.target.selectedIndex];
    history.replaceState(null, "", addressOf(["learner", learner, own.presentation]));
    show(own);
  };
  const option = (own) => html("option", { selected: own === first ? "" : null }, nameOf(own.presentation));
  return [
    heading(`Learner ${learner}`),
    html("p", { class: "links" },
      registrations.length > 1 && html("select", { "aria-label": "Registration", onchange }, registrations.map(option)),
      first ? where : "They have no registration yet.",
      profile_url && outside(profile_url.replaceAll("{id}", encodeURIComponent(learner)), "Their profile on the platform")),
    shown,
  ];
}

export async function searchView(text) {
  const found = await ask(["learners"], { text, k: MOST_FOUND });
  if (found[0] === text || found.length === 1) return learnerView(found[0]);
  return [
    heading(found.length ? "Learners" : `No learner’s id holds “${text}”`),
    found.length === MOST_FOUND && note(`These are the closest ${MOST_FOUND}. Type more of the id.`),
    html("ul", { class: "tiles" }, found.map((id) => html("li", {}, linkTo(["learner", id], id)))),
  ];
}
