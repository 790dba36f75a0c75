// Picks the screen from the address, so a reload comes back to it and each tab has its own.

import { showAdvice } from "./advice.js";
import { byId } from "./dom.js";
import { showHome } from "./home.js";
import { showMatch } from "./match.js";
import { showOwnReview, showReview } from "./review.js";
import { ask, clearReport, report, tell } from "./server.js";

let visit = new AbortController();

async function route() {
  visit.abort(); // stops the last screen's requests, timers and keys
  visit = new AbortController();
  const { signal } = visit;
  const [, screen, id, turn] = location.hash.match(/^#(match|review)\/([^/]+)(?:\/(\d+))?$/) ?? [];
  const isAdvice = location.hash === "#advice";
  clearReport();
  tell(null);
  byId("dialog").close();
  for (const name of ["home", "table", "show-help"]) byId(name).hidden = true;
  byId("new-table").hidden = !screen && !isAdvice;
  try {
    const agents = await ask("agents", {}, signal);
    if (screen === "match" && turn) await showOwnReview(id, Number(turn), agents, signal);
    else if (screen === "match") await showMatch(id, agents, signal);
    else if (screen === "review") await showReview(id, Number(turn ?? 0), agents, signal);
    else if (isAdvice) await showAdvice(agents, signal);
    else await showHome(agents, signal);
    scrollTo(0, 0);
  } catch (error) {
    report(error, route);
  }
}

addEventListener("hashchange", route);
route();
