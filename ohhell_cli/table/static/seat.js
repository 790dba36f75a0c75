// Draws one seat, or one team: its name, its score and how its round stands.

import { card, cardBack } from "./cards.js";
import { html } from "./dom.js";
import { hasTeams, isYourPartner, teamBadge, teamName } from "./teams.js";
import { counted, isScored, signed, signedIfNegative } from "./words.js";

export function seatAt(scene, seat) {
  const { name, player, score, team } = scene.seats[seat];
  const isPartner = isYourPartner(scene, seat);
  const hasPassed = scene.just_passed?.[seat] && !isScored(scene) && seat !== scene.to_move;
  const plate = html(
    "div",
    { class: ["plate", seat === scene.to_move && "to-move"], title: player || name, "data-team": team },
    html(
      "div",
      { class: "who" },
      html("b", {}, name),
      html("span", { class: "player" }, player),
      team === null ? scoreOf(score) : teamBadge(team),
    ),
    html("div", { class: "tally" }, scene.layout === "tricks" ? trickTally(scene, seat) : rowTally(scene, [seat])),
    html(
      "div",
      { class: "tags" },
      seat === scene.dealer && html("span", { class: "tag dealer" }, "Dealer"),
      isPartner && html("span", { class: "tag partner" }, "Partner"),
      hasPassed && html("span", { class: "tag passed" }, "Passed"),
      team === null && pointsTag(scene, seat),
    ),
  );
  return html(
    "div",
    { class: "seat", role: "group", "aria-label": isPartner ? `${name}, your partner` : name, "data-seat": seat },
    plate,
    seat > 0 && holding(scene, seat),
  );
}

export function teamPlate(scene, { seats, name, score }, team) {
  const shortName = seats.includes(scene.you) ? "Your team" : teamName(team);
  const [bid, taken] = [scene.team_bids?.[seats[0]], scene.team_tricks?.[seats[0]]];
  return html(
    "div",
    { class: "team", role: "group", "aria-label": name, title: name, "data-team": team },
    html("div", { class: "who" }, teamBadge(team), html("b", {}, seats.length > 2 ? shortName : name), scoreOf(score)),
    html(
      "div",
      { class: "tally" },
      scene.layout === "tricks" ? bidAndWon(scene, bid, taken, true) : rowTally(scene, seats),
      pointsTag(scene, seats[0]),
    ),
  );
}

const scoreOf = (score) => html("span", { class: "score", title: "Score" }, signedIfNegative(score));

function pointsTag(scene, seat) {
  if (!isScored(scene) || scene.sheet.length === 0) return null;
  const points = scene.sheet.at(-1).points[seat];
  return html("span", { class: ["tag points", points > 0 && "gain", points < 0 && "loss"] }, signed(points));
}

function trickTally(scene, seat) {
  const bid = scene.bids[seat];
  if (bid === null && scene.phase !== "playing") return scene.has_bid[seat] ? "Has bid" : "No bid yet";
  return bidAndWon(scene, bid, scene.tricks[seat], !hasTeams(scene));
}

/** A bid that is not known is null. Only one that `isScoredAlone` can be met or overshot. */
function bidAndWon({ phase }, bid, taken, isScoredAlone) {
  const bidText = html("span", {}, "Bid ", html("b", {}, bid ?? "?"));
  if (["trump", "bidding"].includes(phase)) return bidText;
  const state = isScoredAlone && bid !== null && (taken === bid ? "met" : taken > bid && "over");
  return [bidText, html("span", { class: state }, "Won ", html("b", {}, taken))];
}

function rowTally(scene, seats) {
  const total = (numberOf) => seats.reduce((sum, seat) => sum + numberOf(seat), 0);
  const held = total((seat) => scene.seats[seat].cards.length + scene.seats[seat].unseen);
  const spent = total((seat) => (scene.paid ?? scene.passes)[seat]);
  return [
    html("span", {}, counted(held, "card")),
    html("span", {}, scene.paid ? `Paid ${spent}` : counted(spent, "pass", "passes")),
  ];
}

/** A card that you know another seat to hold is labelled, or it would look played. */
function holding(scene, seat) {
  const { cards, unseen } = scene.seats[seat];
  const faces = cards.map((name) => card(name, { "data-move": name }));
  const isShown = scene.you !== null && cards.length > 0;
  const isOnForehead = scene.hand_size === 1 && scene.phase !== "playing";
  return html(
    "div",
    { class: ["holding", isOnForehead && "single"] },
    unseen > 0 &&
      html(
        "span",
        { class: "backs", role: "img", "aria-label": counted(unseen, "hidden card") },
        Array.from({ length: unseen }, cardBack),
      ),
    isShown ? html("span", { class: "shown" }, html("small", {}, "Holds"), faces) : faces,
  );
}
