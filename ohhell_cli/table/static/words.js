// Says what is going on at the table.

import { cardWords, isCard } from "./cards.js";

export const counted = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;
export const signed = (points) => (points > 0 ? `+${points}` : `${points}`.replace("-", "−"));
export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
export const isScored = (scene) => scene.phase === "scored" || scene.phase === "over";
export const isTrickFinished = (scene) => scene.trick?.length === 0 && scene.last_trick.length > 0;

/** A move as something to do: "bid 2", "pass", "play the ace of cups". */
export const deed = (move) => (isCard(move) ? `play the ${cardWords(move)}` : move);

function trickNews(scene) {
  return isTrickFinished(scene) ? `${scene.seats[scene.leader].name} took the trick.` : "";
}

function outcome({ winners, seats, you }) {
  const names = winners.map((seat) => seats[seat].name);
  if (names.length > 1) return `${new Intl.ListFormat("en").format(names)} share the win`;
  return winners[0] === you ? "You win!" : `${names[0]} wins`;
}

function roundNews(scene) {
  const { winner, bids, tricks, points } = scene.sheet.at(-1);
  if (scene.family === "rows") return `${scene.seats[winner].name} went out: ${signed(points[winner])}`;
  if (scene.you === null) return "The round is over";
  const [bid, taken, gain] = [bids, tricks, points].map((numbers) => numbers[scene.you]);
  return `${bid === taken ? `You made your bid of ${bid}` : `You bid ${bid} and took ${taken}`}: ${signed(gain)}`;
}

/** Why the moves that are not lit are not. That you may not pass is left to its button. */
function restrictions({ moves }) {
  const barred = moves.filter(({ move, why_not }) => why_not && move !== "pass");
  return [...new Set(barred.map(({ why_not }) => sentence(why_not)))].join(" ");
}

/** The headline under the table, and a line of detail. */
export function narration(scene) {
  if (scene.phase === "over") return [outcome(scene), `After ${counted(scene.sheet.length, "round")}`];
  if (scene.phase === "scored") return [roundNews(scene), trickNews(scene)];
  const verb = scene.phase === "bidding" ? "bid" : scene.trick?.length === 0 ? "lead" : "play";
  if (scene.to_move !== scene.you) {
    const { name } = scene.seats[scene.to_move];
    return [scene.next_move ? `${name} will ${deed(scene.next_move)}` : `${name} to ${verb}`, trickNews(scene)];
  }
  if (verb === "bid") {
    const forehead = scene.seats[scene.you].unseen ? "You see every card but your own." : "";
    return ["How many tricks will you take?", `${forehead} ${restrictions(scene)}`.trim()];
  }
  const mustPass = scene.moves.every(({ move, why_not }) => why_not || move === "pass");
  return [mustPass ? "No card fits, so you pass" : `Your turn to ${verb}`, restrictions(scene) || trickNews(scene)];
}
