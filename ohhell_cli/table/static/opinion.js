// Asks the chosen adviser about the move to be made, and shows its numbers.

import { moveChip } from "./cards.js";
import { byId, fill, html } from "./dom.js";
import { ask, patiently, Refusal, SLOW_START } from "./server.js";
import { deed, signed } from "./words.js";

const MEASURES = {
  probability: { words: "How likely it is to make each move", text: (number) => `${Math.round(100 * number)}%` },
  value: { words: "The margin that it expects in this round", text: (number) => signed(number.toFixed(2)) },
};

let latest = null; // the question whose answer is still wanted

export function clearOpinion() {
  latest = null;
  byId("opinion").hidden = true;
  for (const marked of document.querySelectorAll(".advised")) marked.classList.remove("advised");
}

export async function showOpinion(table, scene, signal) {
  clearOpinion();
  const question = (latest = { turn: scene.turn, agent: byId("adviser").value });
  const say = (...content) => {
    if (latest === question) fill(byId("opinion"), content).hidden = false;
  };
  const note = (text) => say(html("p", { class: "muted" }, text));
  note(`${question.agent} is thinking…`);
  try {
    const opinion = await patiently(ask(`${table}/opinion`, question, signal), () =>
      note(`${question.agent} is thinking. ${SLOW_START}`),
    );
    if (latest !== question) return;
    say(described(opinion, scene.next_move));
    document.querySelector(`[data-move="${opinion.choice}"]`)?.classList.add("advised");
  } catch (error) {
    if (error instanceof Refusal) note(error.message);
    else if (!signal.aborted) throw error;
  }
}

function described({ agent, choice, measure, moves }, played) {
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
    html("p", { class: "muted" }, words),
    html("ol", {}, moves.map(line)),
  ];
}
