// The token is kept for this tab only, and is never a cookie, which other sites could have the browser send.

export class Refused extends Error {}

export const hasToken = () => Boolean(sessionStorage.getItem("token"));

export const keepToken = (token) => sessionStorage.setItem("token", token.trim());

export async function ask(parts, parameters = {}) {
  const address = `api/${parts.map(encodeURIComponent).join("/")}?${new URLSearchParams(parameters)}`;
  const token = sessionStorage.getItem("token") ?? "";
  if (!/^[!-~]+$/.test(token)) throw new Refused();
  const response = await fetch(address, { headers: { Authorization: `Bearer ${token}` } }).catch(() => {
    throw new Error("The service does not answer. Is `learngraph serve` still running?");
  });
  if (response.status === 401) throw new Refused();
  const body = await response.json().catch(() => ({ detail: `The service failed, with status ${response.status}.` }));
  if (!response.ok) throw Object.assign(new Error(body.detail), { retryAfter: response.headers.get("Retry-After") });
  return body;
}

// Gives a function from a presentation's id to what a tutor calls it.
export async function classNames() {
  const titles = new Map((await ask(["classes"])).map((each) => [each.presentation, each.title]));
  return (id) => (id.startsWith(titles.get(id) ?? id) ? id : `${titles.get(id)} (${id})`);
}
