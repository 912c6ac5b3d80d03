export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  /** Whether sending the same request later may succeed. Status 0 is no answer at all. */
  get isPassing() {
    return [0, 401, 403, 408, 429].includes(this.status) || this.status >= 500;
  }
}

export const csrfToken = () => document.cookie.match(/pageimprover_csrf=(\w+)/)?.[1] ?? "";

/** GET with no body, PUT with a file, and POST with anything else. */
export async function api(path, body, { query, ...options } = {}) {
  const headers = { "X-CSRFToken": csrfToken() };
  const isFile = body instanceof Blob;
  if (body) headers["Content-Type"] = isFile ? "application/octet-stream" : "application/json";
  let response, text;
  try {
    response = await fetch(`/api/${path}/${query ? `?${new URLSearchParams(query)}` : ""}`, {
      method: isFile ? "PUT" : body ? "POST" : "GET",
      body: isFile ? body : JSON.stringify(body),
      signal: isFile ? null : AbortSignal.timeout(60_000),
      headers,
      ...options,
    });
    text = await response.text();
  } catch {
    throw new Refusal(gettext("The server cannot be reached."), 0);
  }
  const answer = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (response.ok) return answer;
  const loggedOut = response.status === 401 && gettext("Log in again, in another tab.");
  throw new Refusal(loggedOut || answer?.detail || response.statusText, response.status);
}
