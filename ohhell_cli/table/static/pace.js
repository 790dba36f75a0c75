// How long the table waits before a bot moves, in milliseconds. The browser remembers the choice.

import { byId, fill, html } from "./dom.js";
import { isScored, isTrickFinished } from "./words.js";

const PACES = {
  Slow: { move: 1400, trick: 3000, round: 6000 },
  Normal: { move: 700, trick: 1800, round: 4000 },
  Fast: { move: 250, trick: 900, round: 2000 },
  Instant: { move: 0, trick: 0, round: 0 },
};
const GATHER_MS = 300; // for a finished trick to slide to its winner

const select = fill(
  byId("pace"),
  Object.keys(PACES).map((name) => html("option", {}, name)),
);
select.value = Object.hasOwn(PACES, localStorage.getItem("pace")) ? localStorage.getItem("pace") : "Normal";
select.addEventListener("change", () => {
  localStorage.setItem("pace", select.value);
  tellStyleSheet();
});
tellStyleSheet();

function tellStyleSheet() {
  // At any pace, a trick that you have taken stays for you to see.
  const hold = Math.max(PACES[select.value].trick, PACES.Fast.trick) - GATHER_MS;
  byId("felt").style.setProperty("--gathering", `${GATHER_MS}ms ${hold}ms`);
}

export const pauseAfter = (scene) =>
  PACES[select.value][isScored(scene) ? "round" : isTrickFinished(scene) ? "trick" : "move"];
