// The keyboard at the table.

import { setDetail } from "./dock.js";
import { byId } from "./dom.js";

const NUMBER_PAUSE_MS = 1500; // digits that follow each other sooner make one number
const STEERING = ["ArrowLeft", "ArrowRight", "PageUp", "PageDown"];

let usesKeyboard = false;
addEventListener("pointerdown", () => (usesKeyboard = false));
addEventListener("keydown", (event) => {
  usesKeyboard = true;
  if (event.repeat && event.key === "Enter") event.preventDefault(); // held down, it would play out the hand
});
// A select or the slider keeps the focus after the mouse has used it, and would take the next key.
byId("settings").addEventListener("change", ({ target }) => usesKeyboard || target.blur());

/** `actions` maps a key's name to what it does. Up and Down are left to a select that has the focus. */
export function listenForKeys(actions, signal) {
  const onKey = (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const isForOthers = event.ctrlKey || event.metaKey || event.altKey || event.target.closest("form, dialog");
    const control = event.target.closest("select, input");
    if (isForOthers || !(action || (control && STEERING.includes(event.key)))) return;
    event.preventDefault();
    control?.blur();
    action?.(event);
  };
  addEventListener("keydown", onKey, { signal });
}

/** Redrawing drops the focus. It goes back only where there is nothing to choose, so Enter alone chooses no move. */
export function focusTheOnlyMove() {
  const moves = byId("dock").querySelectorAll(".legal, button.primary");
  if (usesKeyboard && document.activeElement === document.body && moves.length === 1) {
    moves[0].focus({ preventScroll: true });
  }
}

/** The keys that pick a move. Enter then presses it, as it does any button. */
export function moveKeys(signal) {
  const focusAlong = (steps) => () => {
    const moves = [...byId("dock").querySelectorAll("button, a")].filter((move) => move.offsetParent);
    const index = moves.indexOf(document.activeElement);
    const first = moves.find((move) => !move.matches(".barred"));
    (index < 0 ? first : moves.at((index + steps) % moves.length))?.focus();
  };

  let [digits, timer] = ["", null];
  addEventListener("keydown", ({ key }) => /^\d$|^Shift$/.test(key) || (digits = ""), { signal });

  function typeDigit({ key }) {
    digits += key;
    clearTimeout(timer);
    timer = setTimeout(() => (digits = ""), NUMBER_PAUSE_MS);
    const bids = byId("choices").querySelectorAll('[data-move^="bid"]');
    if (bids.length === 0) return;
    const bid = Number(digits);
    if (bids[bid]) bids[bid].focus();
    else document.activeElement.blur();
    if (!bids[bid]) setDetail(`You cannot bid ${digits}: the most is ${bids.length - 1}.`);
    else setDetail(bids[bid].title || `Enter bids ${bid}.`);
  }

  function dropPick() {
    if (byId("dock").contains(document.activeElement)) document.activeElement.blur();
    if (byId("choices").querySelector('[data-move^="bid"]')) setDetail("Type your bid.");
  }

  return {
    ArrowLeft: focusAlong(-1),
    ArrowRight: focusAlong(1),
    Backspace: dropPick,
    ...Object.fromEntries([..."0123456789"].map((digit) => [digit, typeDigit])),
  };
}
