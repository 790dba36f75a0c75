// Talks to the server, and tells the person when that fails.

import { byId } from "./dom.js";

const NO_ANSWER = 0; // in place of a status

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.isRefused = status === 400;
    this.isStale = status === 409;
    this.isClosed = status === 404;
    this.isUnanswered = status === NO_ANSWER;
  }
}

/** Posts text as it is, and anything else as JSON. Once `signal` is aborted, no answer is returned. */
export async function ask(path, content, signal) {
  let response, answer;
  try {
    const body = typeof content === "string" ? content : JSON.stringify(content);
    response = await fetch(`api/${path}`, { method: "POST", body, signal });
    answer = await response.json();
  } catch {
    signal.throwIfAborted();
    if (response && !response.ok) throw new Refusal("the server has failed; see its terminal", response.status);
    throw new Refusal("the server does not answer; is it running?", NO_ANSWER);
  }
  signal.throwIfAborted();
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}

/** Shows a refusal, with a button for `retry` if there is one. Any other error but an abort is our own fault. */
export function report(error, retry) {
  if (error.name === "AbortError") return;
  if (!(error instanceof Refusal)) throw error;
  byId("notice-text").textContent = error.message;
  byId("retry").hidden = !retry || error.isClosed;
  byId("retry").onclick = () => {
    clearReport();
    retry();
  };
  byId("notice").hidden = false;
}

export function clearReport() {
  byId("notice").hidden = true;
}

/** Shows news that is no failure, until it is closed. Null takes it away. */
export function tell(text) {
  byId("news-text").textContent = text;
  byId("news").hidden = !text;
}

byId("close-news").onclick = () => tell(null);
byId("close-notice").onclick = clearReport;

const PATIENCE_MS = 2500;
export const SLOW_START = "An agent compiles the first time that it plays, which can take a minute.";

/** Calls `onSlow` if the request takes long enough to look stuck. */
export async function patiently(request, onSlow) {
  const timer = setTimeout(onSlow, PATIENCE_MS);
  try {
    return await request;
  } finally {
    clearTimeout(timer);
  }
}
