// Picks the screen from the address, so a reload comes back to it and each tab has its own.

import { byId } from "./dom.js";
import { showHome } from "./home.js";
import { showMatch } from "./match.js";
import { showReview } from "./review.js";
import { ask, clearReport, report } from "./server.js";

let visit = new AbortController();

async function route() {
  visit.abort(); // stops the last screen's requests, timers and keys
  visit = new AbortController();
  const { signal } = visit;
  const [, screen, id, turn] = location.hash.match(/^#(match|review)\/([\w-]+)(?:\/(\d+))?$/) ?? [];
  clearReport();
  byId("dialog").close();
  for (const name of ["home", "table", "show-help"]) byId(name).hidden = true;
  byId("new-table").hidden = !screen;
  try {
    const agents = await ask("agents", {}, signal);
    if (screen === "match") await showMatch(id, agents, signal);
    else if (screen === "review") await showReview(id, Number(turn ?? 0), agents, signal);
    else await showHome(agents, signal);
    scrollTo(0, 0);
  } catch (error) {
    report(error, route);
  }
}

addEventListener("hashchange", route);
route();
