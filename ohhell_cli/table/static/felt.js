// Draws the felt: the seats, and between them the trick or the rows.

import { card, cardBack, moveChip, suitMark, suitName } from "./cards.js";
import { fill, html } from "./dom.js";
import { seatAt, teamPlate } from "./seat.js";
import { hasTeams } from "./teams.js";
import { counted, potOf } from "./words.js";

const MOST_AT_A_ROUND_TABLE = 5;

export function drawFelt(felt, scene) {
  const players = scene.seats.length;
  const isLong = players > MOST_AT_A_ROUND_TABLE;
  const { sides, towards } = (isLong ? longTable : roundTable)(scene);
  const side = ([name, seats]) =>
    html(
      "div",
      { class: `side ${name}` },
      seats.map((seat) => seatAt(scene, seat)),
    );
  const isTricks = scene.layout === "tricks";
  felt.className = `${scene.layout} ${isLong ? "long" : "round"} players-${players}`;
  felt.classList.toggle("open-hands", scene.you === null);
  fill(
    felt,
    scene.notes.length > 0 && html("p", { id: "notes" }, scene.notes.join(" ")),
    hasTeams(scene) &&
      html(
        "div",
        { id: "teams", class: scene.sides.length > 2 && "many" },
        scene.sides.map((each, team) => teamPlate(scene, each, team)),
      ),
    html(
      "div",
      { class: "ring", "--columns": Math.ceil(players / 2) },
      Object.entries(sides).map(side),
      isTricks ? (turnedCard(scene) ?? trick(scene, towards)) : html("div", { class: "middle" }, rows(scene)),
      html(
        "div",
        { class: "near" },
        html("div", { class: "facts" }, isTricks ? trumpFact(scene) : stockFact(scene)),
        !isLong && seatAt(scene, 0),
        html("div", { class: "facts" }, isTricks ? balanceFact(scene) : potFact(scene), direction(scene)),
      ),
    ),
  );
}

/** From the first seat's left hand round to its right. */
function othersOf({ seats, clockwise }) {
  const others = [...seats.keys()].slice(1);
  return clockwise ? others : others.reverse();
}

/** The seats along each side, and the way from the middle `towards` a seat, as x and y from -1 to 1. */
function roundTable(scene) {
  const others = othersOf(scene);
  const [left, right] = others.length > 1 ? [others.slice(0, 1), others.slice(-1)] : [[], []];
  const towards = (seat) => {
    const angle = Math.PI / 2 + (2 * Math.PI * (others.indexOf(seat) + 1)) / scene.seats.length;
    return [Math.cos(angle), Math.sin(angle)];
  };
  return { sides: { left, top: others.slice(left.length, others.length - right.length), right }, towards };
}

/** Two rows face each other, which fits ten seats across a phone, and puts each card in front of its player. */
function longTable(scene) {
  const others = othersOf(scene);
  const beside = Math.floor(scene.seats.length / 2) - 1;
  const [start, end] = [Math.floor(beside / 2), others.length - Math.ceil(beside / 2)];
  const top = others.slice(start, end);
  const bottom = [...others.slice(0, start).reverse(), 0, ...others.slice(end).reverse()];
  const towards = (seat) => {
    const row = top.includes(seat) ? top : bottom;
    return [(2 * row.indexOf(seat) + 1) / row.length - 1, row === top ? -1 : 1];
  };
  return { sides: { top, bottom }, towards };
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

/** Until the first card is led, the turned one has the middle. */
function turnedCard({ phase, turned }) {
  if (!turned || !["trump", "bidding"].includes(phase)) return null;
  return html("div", { id: "turned", class: "middle", "aria-hidden": "true" }, cardBack(), card(turned));
}

/** A finished trick lies there until the next is led; the style sheet hands it to its winner after a while. */
function trick(scene, towards) {
  const isFinished = scene.trick.length === 0;
  const plays = isFinished ? scene.last_trick : scene.trick;
  const way = (seat) => {
    const [x, y] = towards(seat);
    return { "--x": x.toFixed(3), "--y": y.toFixed(3) };
  };
  const played = ({ seat, card: name }, order) =>
    html(
      "div",
      {
        class: ["played", order === plays.length - 1 && "latest", isFinished && seat === scene.leader && "winner"],
        ...way(seat),
      },
      card(name, { title: scene.seats[seat].name }),
      order === 0 && html("span", { class: "tag led" }, "Led"),
    );
  return html(
    "div",
    {
      id: "trick",
      class: ["middle", isFinished && scene.phase === "playing" && "finished"],
      ...way(scene.leader),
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
