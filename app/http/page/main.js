import { hasToken, keepToken, Refused } from "./api.js";
import { classView, homeView } from "./classes.js";
import { awaited, card, html, note } from "./dom.js";
import { learnerView, searchView } from "./learner.js";

const VIEWS = new Map(Object.entries({ learner: learnerView, search: searchView, class: classView }));
const main = document.querySelector("main");

function signIn(error) {
  if (!(error instanceof Refused)) throw error;
  const input = html("input", { type: "password", "aria-label": "Token", required: "" });
  const onsubmit = (event) => {
    event.preventDefault();
    keepToken(input.value);
    show();
  };
  setTimeout(() => input.focus());
  const refusal = hasToken() && html("p", { role: "alert" }, "That token was refused.");
  return card("Sign in", refusal, note("Open the link that learngraph serve printed, or give its token."), html("form", { onsubmit }, input, html("button", {}, "Sign in")));
}

function show() {
  if (location.hash.startsWith("#token=")) {
    keepToken(location.hash.slice("#token=".length));
    history.replaceState(null, "", "#/");
  }
  const [, name, ...ids] = location.hash.split("/");
  const view = async () => (VIEWS.get(name) ?? homeView)(...ids.map(decodeURIComponent));
  main.replaceChildren(awaited(() => view().catch(signIn)));
}

document.querySelector("header form").addEventListener("submit", (event) => {
  event.preventDefault();
  location.hash = `#/search/${encodeURIComponent(event.target.text.value.trim())}`;
});
addEventListener("hashchange", () => {
  show();
  main.focus();
});
show();
