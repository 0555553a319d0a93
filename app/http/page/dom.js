// Elements are built here and never from markup, so whatever comes from the graph stays text.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const note = (text) => html("p", { class: "note" }, text);

// From the service, which sets commands between backticks.
export const message = (text) => note(text.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part)));

export function heading(text) {
  document.title = `${text} · learngraph`;
  return html("h1", {}, text);
}

export const card = (title, ...children) => html("section", { class: "card" }, html("h2", {}, title), children);

export const addressOf = (parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

export const linkTo = (parts, text) => html("a", { href: addressOf(parts) }, text);

export const outside = (url, text) =>
  /^https?:\/\//i.test(url ?? "") ? html("a", { href: url, target: "_blank", rel: "noreferrer" }, text) : text;

export const figures = (pairs) =>
  html("dl", { class: "figures" }, pairs.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value.toLocaleString("en-GB")))));

// Rounded down, so that a weak point never reads as mastered.
export const percent = (share) => `${Math.floor(100 * share + 1e-6)}%`;

export const day = (date, year = "numeric") =>
  date ? new Date(date).toLocaleDateString("en-GB", { day: "numeric", month: "short", year: year || undefined, timeZone: "UTC" }) : "never";

// A place that shows what `load` gives, or why it failed. It tries again when the service says to.
export function awaited(load) {
  const place = html("div", { "aria-busy": "true" }, note("Loading…"));
  const fail = (error) => {
    if (error.retryAfter) setTimeout(() => place.isConnected && fill(), 1000 * error.retryAfter);
    return html("div", { role: "alert" }, message(error.message));
  };
  const fill = () =>
    load()
      .catch(fail)
      .then((content) => place.replaceChildren(html("div", {}, content)))
      .finally(() => place.removeAttribute("aria-busy"));
  fill();
  return place;
}
