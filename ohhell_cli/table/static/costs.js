// After a match, the moves that cost you most, each a link to its position.

import { moveChip } from "./cards.js";
import { byId, fill, html } from "./dom.js";
import { ask, patiently, Refusal, SLOW_START } from "./server.js";
import { deed } from "./words.js";

const METHOD =
  "Estimates, in points against the others' average. Each move was tried on sampled deals that fit what you knew.";

const pointsText = (cost) => `about ${cost.toFixed(cost < 1 ? 2 : 1)} points`;

export const costWords = ({ better, cost }) => `It was better to ${deed(better)}, by ${pointsText(cost)}.`;

/** Returns the moves, or none if the server cannot say. */
export async function showCosts(id, signal) {
  const say = (...content) => (fill(byId("costs"), html("h2", {}, "Your costliest moves"), content).hidden = false);
  const note = (text) => html("p", { class: "muted" }, text);
  const line = ({ turn, heading, move, better, cost }) =>
    html(
      "li",
      {},
      html(
        "a",
        { href: `#match/${id}/${turn}`, "data-turn": turn },
        html("small", {}, heading, html("b", {}, pointsText(cost))),
        html("span", {}, "You chose ", moveChip(move), " Better: ", moveChip(better)),
      ),
    );
  say(note("Going over your moves…"));
  try {
    const { moves } = await patiently(ask(`matches/${id}/costs`, {}, signal), () =>
      say(note(`Going over your moves, which takes a few seconds. ${SLOW_START}`)),
    );
    if (moves.length) say(html("ol", {}, moves.map(line)), note(METHOD));
    else say(note("None: no other move looks better than one that you made."));
    return moves;
  } catch (error) {
    if (error instanceof Refusal) say(note(error.message));
    else if (!signal.aborted) throw error;
    return [];
  }
}
