// Draws the felt: the seats, and between them the trick or the rows.

import { card, cardBack, moveChip, suitMark, suitName } from "./cards.js";
import { byId, fill, html } from "./dom.js";
import { counted, isScored, potOf, signed } from "./words.js";

export function drawFelt(scene) {
  const players = scene.seats.length;
  // Left to right, as the first seat sees the others.
  const others = scene.seats.map((_, seat) => seat).slice(1);
  if (!scene.clockwise) others.reverse();
  const perSide = Math.min(Math.floor(others.length / 2), players > 5 ? 2 : 1);
  const group = (side, seats) =>
    html(
      "div",
      { class: `side ${side}` },
      seats.map((seat) => place(scene, seat)),
    );
  const isTricks = scene.layout === "tricks";
  byId("felt").className = `${scene.layout} players-${players}`;
  fill(
    byId("felt"),
    scene.notes.length > 0 && html("p", { id: "notes" }, scene.notes.join(" ")),
    html(
      "div",
      { class: "ring" },
      group("left", others.slice(0, perSide)),
      group("top", others.slice(perSide, others.length - perSide)),
      group("right", others.slice(others.length - perSide)),
      isTricks ? (turnedCard(scene) ?? trick(scene)) : html("div", { class: "middle" }, rows(scene)),
      html(
        "div",
        { class: "near" },
        html("div", { class: "facts" }, isTricks ? trumpFact(scene) : stockFact(scene)),
        place(scene, 0),
        html("div", { class: "facts" }, isTricks ? balanceFact(scene) : potFact(scene), direction(scene)),
      ),
    ),
  );
}

const direction = ({ clockwise }) =>
  html(
    "span",
    { class: "direction", role: "img", "aria-label": `Play goes ${clockwise ? "" : "counter-"}clockwise` },
    clockwise ? "↻" : "↺",
  );

const fact = (kind, picture, label, value) =>
  html("span", { class: `fact ${kind}` }, picture, html("span", {}, label, html("b", {}, value)));

function trumpFact({ phase, trump, turned, double_suit: doubled }) {
  const face = turned ? card(turned) : trump && html("span", { class: "chip" }, suitMark(trump));
  const suit = trump ? suitName(trump) : phase === "trump" ? "to be named" : "none";
  return fact("trump", face, trump && trump === doubled ? "Trump, double" : "Trump", suit);
}

const balanceFact = ({ balance }) => fact("balance", null, ...balance);
const stockFact = ({ stock }) => stock !== null && fact("stock", cardBack(), "Stock", counted(stock, "card"));
const potFact = ({ paid }) => paid && fact("pot", null, "In the pot", counted(potOf(paid), "chip"));

function place(scene, seat) {
  const { name, player, score } = scene.seats[seat];
  const points = isScored(scene) ? (scene.sheet.at(-1)?.points[seat] ?? null) : null;
  const hasPassed = scene.just_passed?.[seat] && points === null && seat !== scene.to_move;
  const plate = html(
    "div",
    { class: ["plate", seat === scene.to_move && "to-move"], title: player || name },
    html(
      "div",
      { class: "who" },
      html("b", {}, name),
      html("span", { class: "player" }, player),
      html("span", { class: "score", title: "Score" }, score),
    ),
    html("div", { class: "tally" }, scene.layout === "tricks" ? trickTally(scene, seat) : rowTally(scene, seat)),
    seat === scene.dealer && html("span", { class: "tag dealer" }, "Dealer"),
    points !== null &&
      html("span", { class: ["tag points", points > 0 && "gain", points < 0 && "loss"] }, signed(points)),
    hasPassed && html("span", { class: "tag passed" }, "Passed"),
  );
  return html(
    "div",
    { class: "seat", role: "group", "aria-label": name, "data-seat": seat },
    plate,
    seat > 0 && holding(scene, seat),
  );
}

function trickTally(scene, seat) {
  const [bid, taken] = [scene.bids[seat], scene.tricks[seat]];
  if (bid === null) return scene.has_bid[seat] ? "Has bid" : "No bid yet";
  const bidText = html("span", {}, "Bid ", html("b", {}, bid));
  if (scene.phase === "bidding") return bidText;
  const state = taken === bid ? "met" : taken > bid && "over";
  return [bidText, html("span", { class: state }, "Won ", html("b", {}, taken))];
}

function rowTally(scene, seat) {
  const { cards, unseen } = scene.seats[seat];
  return [
    html("span", {}, counted(cards.length + unseen, "card")),
    html("span", {}, scene.paid ? `Paid ${scene.paid[seat]}` : counted(scene.passes[seat], "pass", "passes")),
  ];
}

function holding(scene, seat) {
  const { cards, unseen } = scene.seats[seat];
  return html(
    "div",
    { class: ["holding", cards.length === 1 && (scene.you !== null || scene.hand_size === 1) && "single"] },
    unseen > 0 &&
      html(
        "span",
        { class: "backs", role: "img", "aria-label": counted(unseen, "hidden card") },
        Array.from({ length: unseen }, cardBack),
      ),
    cards.map((name) => card(name, { "data-move": name })),
  );
}

/** Until the first card is led, the turned one has the middle. */
function turnedCard({ phase, turned }) {
  if (!turned || !["trump", "bidding"].includes(phase)) return null;
  return html("div", { id: "turned", class: "middle", "aria-hidden": "true" }, cardBack(), card(turned));
}

/** A finished trick lies there until the next is led; the style sheet hands it to its winner after a while. */
function trick(scene) {
  const isFinished = scene.trick.length === 0;
  const plays = isFinished ? scene.last_trick : scene.trick;
  const angle = (seat) => `${90 + ((scene.clockwise ? 360 : -360) * seat) / scene.seats.length}deg`;
  const played = ({ seat, card: name }, order) =>
    html(
      "div",
      {
        class: ["played", order === plays.length - 1 && "latest", isFinished && seat === scene.leader && "winner"],
        "--angle": angle(seat),
      },
      card(name, { title: scene.seats[seat].name }),
      order === 0 && html("span", { class: "tag led" }, "Led"),
    );
  return html(
    "div",
    {
      id: "trick",
      class: ["middle", isFinished && scene.phase === "playing" && "finished"],
      "--winner": angle(scene.leader),
    },
    plays.map(played),
  );
}

function rows(scene) {
  const slot = (suit) => (content, index) => {
    if (content === "empty") return html("span", { class: "slot" });
    if (content === "open")
      return html("span", { class: "slot open", title: "This card fits" }, moveChip(scene.ranks[index] + suit));
    return card(content, { class: content === scene.last_move && "latest" });
  };
  return html(
    "div",
    { id: "rows", "--ranks": scene.ranks.length },
    Object.entries(scene.rows).map(([suit, row]) => row.map(slot(suit))),
  );
}
