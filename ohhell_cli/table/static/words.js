// Says what is going on at the table.

import { cardWords, isCard, isSuitless, suitName } from "./cards.js";
import { hasTeams, teamName } from "./teams.js";

const LIST = new Intl.ListFormat("en");

export const counted = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;
export const signedIfNegative = (points) => `${points}`.replace("-", "−");
export const signed = (points) => (points > 0 ? `+${points}` : signedIfNegative(points));
export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;
export const potOf = (paid) => paid.reduce((sum, chips) => sum + chips);
export const isScored = (scene) => scene.phase === "scored" || scene.phase === "over";
export const isTrickFinished = (scene) => scene.trick?.length === 0 && scene.last_trick.length > 0;

/** A move as something to do: "bid 2", "pass", "name hearts as trump", "play the ace of cups". */
export function deed(move) {
  if (isCard(move)) return `play ${isSuitless(move) ? "a" : "the"} ${cardWords(move)}`;
  return move.startsWith("trump ") ? `name ${suitName(move.at(-1))} as trump` : move;
}

function trickNews(scene) {
  return isTrickFinished(scene) ? `${scene.seats[scene.leader].name} took the trick.` : "";
}

/** Your own draw is told until your next move, since at a quick pace the other player has soon moved. */
function drawNews({ just_drew: justDrew = [], your_draw: card, seats, you, to_move: mover }) {
  const news = (seat) => {
    if (seat === you) return `You drew the ${cardWords(card)}.`;
    return seat === mover ? "" : `${seats[seat].name} drew a card.`;
  };
  return justDrew.map((hasDrawn, seat) => (hasDrawn ? news(seat) : "")).join(" ").trim();
}

function outcome(scene) {
  const won = scene.sides.filter(({ seats }) => scene.winners.includes(seats[0]));
  const [{ seats, name }] = won;
  const names = won.map((side) => side.name);
  const isYours = name === "You" || seats.includes(scene.you);
  if (won.length > 1 && hasTeams(scene)) return `${won.length} teams share the win`;
  if (won.length > 1) return `${won.length > 3 ? `${won.length} players` : LIST.format(names)} share the win`;
  if (seats.length > 2) return isYours ? "Your team wins!" : `${teamName(scene.seats[seats[0]].team)} wins`;
  return isYours ? `${name} win!` : `${name} ${seats.length > 1 ? "win" : "wins"}`;
}

function roundNews(scene) {
  const { winner, team_bids: bids, team_tricks: tricks, points } = scene.sheet.at(-1);
  if (scene.paid) return `${scene.seats[winner].name} took the pot of ${potOf(scene.paid)}`;
  if (scene.layout === "rows") return `${scene.seats[winner].name} went out: ${signed(points[winner])}`;
  if (scene.you === null) return "The round is over";
  const [bid, taken, gain] = [bids, tricks, points].map((numbers) => numbers[scene.you]);
  const [who, whose] = hasTeams(scene) ? ["Your team", "its"] : ["You", "your"];
  return `${who} ${bid === taken ? `made ${whose} bid of ${bid}` : `bid ${bid} and took ${taken}`}: ${signed(gain)}`;
}

/** Why the moves that are not lit are not. That you may not pass is left to its button. */
function restrictions({ moves }) {
  const barred = moves.filter(({ move, why_not }) => why_not && move !== "pass");
  return [...new Set(barred.map(({ why_not }) => sentence(why_not)))].join(" ");
}

/** The headline under the table, and a line of detail. */
export function narration(scene) {
  if (isScored(scene) && scene.sheet.length === 0)
    return [`The ${scene.phase === "over" ? "match" : "round"} is over`, trickNews(scene)];
  if (scene.phase === "over") {
    const tieBreak = scene.sheet.at(-1).is_tie_break ? ", the last of them a tie-break" : "";
    return [outcome(scene), `After ${counted(scene.sheet.length, "round")}${tieBreak}`];
  }
  if (scene.phase === "scored") return [roundNews(scene), trickNews(scene)];
  const verb = { trump: "name trump", bidding: "bid" }[scene.phase] ?? (scene.trick?.length === 0 ? "lead" : "play");
  const news = trickNews(scene) || drawNews(scene);
  if (scene.to_move !== scene.you) {
    const { name } = scene.seats[scene.to_move];
    return [scene.next_move ? `${name} will ${deed(scene.next_move)}` : `${name} to ${verb}`, news];
  }
  if (scene.phase === "trump") return ["Which suit is trump?", "You dealt, so you choose."];
  if (verb === "bid") {
    const forehead = scene.seats[scene.you].unseen ? "You see every card but your own." : "";
    return ["How many tricks will you take?", `${forehead} ${restrictions(scene)}`.trim()];
  }
  const mustPass = scene.moves.every(({ move, why_not }) => why_not || move === "pass");
  const passing = scene.stock > 0 ? "No card fits, so pass and draw" : "No card fits, so you pass";
  return [mustPass ? passing : `Your turn to ${verb}`, drawNews(scene) || restrictions(scene) || news];
}

/** Why a card in your hand cannot be played, when no card can. */
export function whyWait({ phase, seats, to_move: mover }) {
  if (phase === "trump") return "You cannot play a card until trump is named and all have bid.";
  if (phase === "bidding") return "You cannot play a card until all have bid.";
  return mover === null ? "The round is over." : `It is not your turn: ${seats[mover].name} is next.`;
}
