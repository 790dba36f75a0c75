// Gives the felt and the dock their sizes, once for a whole round, so that the table keeps still while it is played.

import { fillDock } from "./dock.js";
import { byId, html } from "./dom.js";
import { drawFelt } from "./felt.js";

const ZOOMS = [1, 0.93, 0.86, 0.8, 0.74, 0.68]; // any smaller could not be read
const ANY_CARD = "AS";
const HAND_WITH_DRAWS = 20; // a hand that draws from a stock seldom grows larger

let shown = null;
let plan = { madeFor: null, zoom: 1 };

export function fitTable(scene = shown) {
  const table = byId("table");
  if (!(shown = scene) || table.hidden) return;
  const { title, heading, hand_size: size, seats, sides } = scene;
  const round = [title, heading, size, seats.length, sides.length];
  const madeFor = JSON.stringify([round, table.classList[0], innerWidth, innerHeight]);
  if (madeFor !== plan.madeFor) {
    plan = { madeFor, ...rehearse(table, scene) };
    table.style.setProperty("--dock-height", `${plan.dockHeight}px`);
  }
  // A warning or a long remark may yet take room that the plan did not keep.
  shrinkToFit(byId("felt"), table.matches(".drawer-open") ? 1 : plan.zoom);
}

/** The hand and the buttons keep their size, so in a low window it is the felt that gives way. */
function shrinkToFit(felt, largest) {
  for (const zoom of ZOOMS.filter((each) => each <= largest)) {
    felt.style.zoom = zoom;
    if (felt.scrollHeight <= felt.clientHeight) break;
  }
  return Number(felt.style.zoom);
}

/** Draws the round's fullest moments on an unseen copy of the table, and returns the sizes that suit them all. */
function rehearse(table, scene) {
  const copy = table.cloneNode(true);
  const part = (id) => copy.querySelector(`#${id}`);
  copy.classList.remove("drawer-open");
  copy.classList.add("rehearsal");
  copy.style.setProperty("--dock-height", "0px");
  part("unsaved").hidden = true;
  table.after(copy);

  const moments = fullestMoments(scene);
  const heights = moments.map((moment) => {
    const buttons = moment.phase === "scored" ? [html("button", {}, "Next round")] : [];
    fillDock(part("dock"), moment, null, buttons);
    return part("dock").getBoundingClientRect().height;
  });
  const dockHeight = Math.ceil(Math.max(...heights));
  copy.style.setProperty("--dock-height", `${dockHeight}px`);
  let zoom = 1;
  for (const moment of moments) {
    drawFelt(part("felt"), moment);
    zoom = shrinkToFit(part("felt"), zoom);
  }
  copy.remove();
  return { dockHeight, zoom };
}

/** Made-up scenes of the round with full hands: the bidding, the first card on the table, and the result. */
function fullestMoments(scene) {
  const { seats, you, layout } = scene;
  const each = (value) => seats.map(() => value);
  const cardsInRows = () => Math.ceil(Object.values(scene.rows).flat().length / seats.length);
  const size = layout === "tricks" ? scene.hand_size : scene.stock === null ? cardsInRows() : HAND_WITH_DRAWS;
  const dealt = (seat, place) => {
    const isOpen = you === null || place === you;
    return isOpen ? { ...seat, cards: Array(size).fill(ANY_CARD), unseen: 0 } : { ...seat, unseen: size };
  };
  const offered = (moves) => (you === null ? [] : moves.map((move) => ({ move })));
  const playing = { ...scene, phase: "playing", to_move: 0, next_move: null, seats: seats.map(dealt), moves: [] };
  const result = { winner: 0, points: each(-10), team_bids: each(0), team_tricks: each(0) };
  const emptied = layout === "rows" ? playing.seats : seats.map((seat) => ({ ...seat, cards: [], unseen: 0 }));
  const scored = { ...playing, phase: "scored", to_move: null, seats: emptied, sheet: [result] };
  if (layout === "rows") return [{ ...playing, moves: offered(["pass"]) }, scored];
  const bids = Array.from({ length: size + 1 }, (_, bid) => `bid ${bid}`);
  const numbers = {
    ...Object.fromEntries(["bids", "tricks", "team_bids", "team_tricks"].map((name) => [name, each(size)])),
    balance: [`${size} of ${size} bid`, `Underbid by ${size}`],
    trick: [{ seat: 0, card: ANY_CARD }],
  };
  return [
    { ...playing, phase: "bidding", moves: offered(bids), bids: each(null), has_bid: each(false) },
    { ...playing, ...numbers, phase: "bidding" },
    { ...playing, ...numbers },
    { ...scored, ...numbers },
  ];
}

addEventListener("resize", () => fitTable());
// The felt's size follows from these. Watching the felt itself would see each zoom as a change.
const watcher = new ResizeObserver(() => fitTable());
for (const id of ["table", "dock", "aside", "unsaved"]) watcher.observe(byId(id));
