// Draws the cards of all decks, on a face of 100 by 140.

import { html, svg } from "./dom.js";

// The art goes into the page once. Used from its own file, it would be fetched again at every redraw.
const art = await (await fetch("art.svg")).text();
document.body.append(new DOMParser().parseFromString(art, "image/svg+xml").documentElement);

const FRENCH_FIGURES = { J: "jack", Q: "queen", K: "king" };
const SPANISH_FIGURES = { 10: "jack", 11: "knight", 12: "king" };
const SUIT_NAMES = {
  ...{ C: "clubs", D: "diamonds", H: "hearts", S: "spades" },
  ...{ o: "coins", c: "cups", e: "swords", b: "clubs" },
};
const SUIT_SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const SUITLESS = { W: "wizard", J: "jester" }; // by the first letter of the name
// A Spanish card's frame tells its suit too, by the number of breaks in it.
const FRAME_BREAKS = { o: 0, c: 1, e: 2, b: 3 };

const pair = (y) => [
  [38, y],
  [62, y],
];
const single = (y) => [[50, y]];
const PIPS = {
  2: [single(42), single(98)],
  3: [single(36), single(70), single(104)],
  4: [pair(52), pair(88)],
  5: [pair(46), single(70), pair(94)],
  6: [pair(42), pair(70), pair(98)],
  7: [pair(31), single(53), pair(76), pair(107)],
  8: [pair(30), single(50), pair(70), single(90), pair(110)],
  9: [pair(27), pair(54), single(70), pair(86), pair(113)],
  T: [pair(25), single(40), pair(55), pair(85), single(100), pair(115)],
};

const parts = (name) => ({ rank: name.slice(0, -1), suit: name.at(-1) });
const isSpanish = (suit) => suit in FRAME_BREAKS;
const figureOf = (rank, suit) => (isSpanish(suit) ? SPANISH_FIGURES : FRENCH_FIGURES)[rank];

const rankText = (rank) => (rank === "T" ? "10" : rank);
export const suitName = (suit) => SUIT_NAMES[suit];
export const isCard = (move) => move !== "pass" && !move.includes(" ");
export const isSuitless = (move) => /^[WJ]\d$/.test(move);

export function cardWords(name) {
  if (isSuitless(name)) return SUITLESS[name[0]];
  const { rank, suit } = parts(name);
  return `${rank === "A" || rank === "1" ? "ace" : (figureOf(rank, suit) ?? rankText(rank))} of ${suitName(suit)}`;
}

/** A move as a person would type it. */
export function typedName(move) {
  const { rank, suit } = parts(move);
  if (!isCard(move)) return move.startsWith("trump ") ? `trump ${suitName(suit)}` : move;
  return suit in SUIT_SYMBOLS ? rankText(rank) + SUIT_SYMBOLS[suit] : cardWords(move);
}

const pip = (suit, x, y, size) =>
  svg("use", { href: `#suit-${suit}`, x: x - size / 2, y: y - size / 2, width: size, height: size });

function corner(rank, suit) {
  const text = rankText(rank);
  const squeeze = text.length > 1 && { textLength: 22, lengthAdjust: "spacingAndGlyphs" };
  return [svg("text", { x: 15, y: 28, ...squeeze }, text), pip(suit, 15, 40, 15)];
}

function picture(rank, suit) {
  const figure = figureOf(rank, suit);
  if (figure) {
    return [
      svg("rect", { class: "ground", x: 28, y: 22, width: 44, height: 96, rx: 22 }),
      svg("use", { href: `#${figure}`, x: 26, y: 26, width: 48, height: 64 }),
      pip(suit, 50, 103, 20),
    ];
  }
  if (!(rank in PIPS)) return pip(suit, 50, 72, 52);
  const places = PIPS[rank].flat();
  const size = places.length < 4 ? 31 : places.length < 8 ? 22 : 18;
  // The panel keeps the corners' pips from being counted with these.
  const panel = svg("rect", { class: "ground", x: 26, y: 13, width: 48, height: 114, rx: 6 });
  return [panel, places.map(([x, y]) => pip(suit, x, y, size))];
}

function frame(suit) {
  const dash = (48 - 6 * FRAME_BREAKS[suit]) / (FRAME_BREAKS[suit] + 1);
  return [
    svg("path", { class: "frame", d: "M26 5H5v130h21M74 5h21v130H74" }),
    svg("path", { class: "frame", d: "M26 5h48M26 135h48", "stroke-dasharray": `${dash} 6` }),
  ];
}

function suitedFaces(rank, suit) {
  const upsideDown = svg("g", { transform: "rotate(180 50 70)" }, corner(rank, suit));
  return [
    [isSpanish(suit) && frame(suit), picture(rank, suit), corner(rank, suit), upsideDown],
    [svg("text", { x: 50, y: 61 }, rankText(rank)), pip(suit, 50, 101, 60)],
  ];
}

/** Its name runs down the edge, as a joker's does: a J in the corner would read as a jack. */
function suitlessFaces(kind) {
  const letters = [...kind.toUpperCase()].map((letter, index) =>
    svg("text", { class: "letter", x: 14, y: 42 + 16 * index }, letter),
  );
  const word = svg("text", { class: "word", x: 50, y: 124, textLength: 88, lengthAdjust: "spacingAndGlyphs" }, kind);
  return [
    [pip(kind, 14, 16, 20), letters, svg("use", { href: `#${kind}`, x: 26, y: 24, width: 69, height: 92 })],
    [pip(kind, 50, 50, 80), word],
  ];
}

/** A card holds two faces, and the style sheet shows the plain one when it is too small for the full one. */
export function card(name, attributes = {}) {
  const { rank, suit } = isSuitless(name) ? { suit: cardWords(name) } : parts(name);
  const [full, plain] = rank ? suitedFaces(rank, suit) : suitlessFaces(suit);
  const classes = ["card", `suit-${suit}`, attributes.class];
  return html(
    "span",
    { role: "img", "aria-label": cardWords(name), "data-card": name, ...attributes, class: classes },
    svg("svg", { viewBox: "0 0 100 140" }, svg("g", { class: "full" }, full), svg("g", { class: "plain" }, plain)),
  );
}

export const cardBack = () => html("span", { class: "card back" });

export const suitMark = (suit) =>
  svg(
    "svg",
    { class: `mark suit-${suit}`, viewBox: "0 0 100 100", role: "img", "aria-label": suitName(suit) },
    pip(suit, 50, 50, 100),
  );

/** A move, small enough for a line of text. */
export function moveChip(move) {
  if (move.startsWith("trump ")) return html("span", { class: "chip" }, "trump", suitMark(move.at(-1)));
  if (!isCard(move)) return html("span", { class: "chip" }, move);
  if (isSuitless(move)) return html("span", { class: `chip suit-${cardWords(move)}` }, cardWords(move));
  const { rank, suit } = parts(move);
  return html("span", { class: `chip suit-${suit}` }, rankText(rank), suitMark(suit));
}
