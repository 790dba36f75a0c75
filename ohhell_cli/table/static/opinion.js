// Asks the chosen adviser about the move to be made, and shows its numbers.

import { moveChip } from "./cards.js";
import { byId, fill, html } from "./dom.js";
import { ask, patiently, Refusal, SLOW_START } from "./server.js";
import { deed, signed } from "./words.js";

const MEASURES = {
  probability: { words: "How likely it is to make each move", text: (number) => `${Math.round(100 * number)}%` },
  value: {
    words: "The points that it expects in this round, above the others' average",
    text: (number) => signed(number.toFixed(2)),
  },
};
const SAMPLED = "These are estimates from sampled deals, so they vary a little each time.";

let latest = null; // the question whose answer is still wanted

export function clearOpinion() {
  latest = null;
  byId("opinion").hidden = true;
  byId("verdict").textContent = "";
  for (const marked of document.querySelectorAll(".advised")) marked.classList.remove("advised");
}

/** `position` holds the fields that tell `table` which one is meant, and `played` is the move that was made there. */
export async function showOpinion(table, position, signal, { played, onStale } = {}) {
  clearOpinion();
  const question = (latest = { ...position, agent: byId("adviser").value });
  const say = (...content) => {
    if (latest !== question) return;
    fill(byId("opinion"), content).hidden = false;
    byId("verdict").textContent = byId("opinion").firstChild.textContent; // for screens with no room for the rest
  };
  const note = (text) => say(html("p", { class: "muted" }, text));
  note(`${question.agent} is thinking…`);
  try {
    const opinion = await patiently(ask(`${table}/opinion`, question, signal), () =>
      note(`${question.agent} is thinking. ${SLOW_START}`),
    );
    if (latest !== question) return;
    say(described(opinion, played));
    document.querySelector(`[data-move="${opinion.choice}"]`)?.classList.add("advised");
  } catch (error) {
    if (error.isStale && latest === question) onStale();
    else if (error instanceof Refusal) note(error.message);
    else if (!signal.aborted) throw error;
  }
}

function described({ agent, choice, measure, moves, is_sampled: isSampled }, played) {
  const { words, text } = MEASURES[measure] ?? { words: measure, text: String };
  const numbers = moves.map(({ number }) => number);
  const [least, most] = measure === "probability" ? [0, 1] : [Math.min(...numbers), Math.max(...numbers)];
  const line = ({ move, number }) =>
    html(
      "li",
      {},
      moveChip(move),
      html(
        "span",
        { class: "bar", "--share": most > least ? (number - least) / (most - least) : 1 },
        move === played && html("em", {}, "played"),
      ),
      html("span", {}, text(number)),
    );
  return [
    html("h2", {}, `${agent} would ${choice === played ? "also " : ""}${deed(choice)}`),
    html("p", { class: "muted" }, words, isSampled && `. ${SAMPLED}`),
    html("ol", {}, moves.map(line)),
  ];
}
