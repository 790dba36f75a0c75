// The keyboard at the table.

import { setDetail } from "./dock.js";
import { byId } from "./dom.js";
import { usesKeyboard } from "./presses.js";

const NUMBER_PAUSE_MS = 1500; // digits that follow each other sooner make one number
const STEERING = ["ArrowLeft", "ArrowRight", "PageUp", "PageDown"];

// A select or the slider keeps the focus after the mouse has used it, and would take the next key.
byId("settings").addEventListener("change", ({ target }) => usesKeyboard() || target.blur());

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
  if (usesKeyboard() && document.activeElement === document.body && moves.length === 1) {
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
    const bids = byId("choices").querySelectorAll('[data-move^="bid"]');
    if (bids.length === 0) return;
    const beginsALongerBid = Number(digits) > 0 && Number(digits) * 10 < bids.length;
    digits = beginsALongerBid ? digits + key : key;
    clearTimeout(timer);
    timer = setTimeout(() => (digits = ""), NUMBER_PAUSE_MS);
    document.activeElement.blur(); // so that a bid which already had the focus says again what Enter does
    if (bids[Number(digits)]) bids[Number(digits)].focus();
    else setDetail(`You cannot bid ${digits}: the most is ${bids.length - 1}.`);
  }

  const dropPick = () => byId("dock").contains(document.activeElement) && document.activeElement.blur();

  return {
    ArrowLeft: focusAlong(-1),
    ArrowRight: focusAlong(1),
    Backspace: dropPick,
    ...Object.fromEntries([..."0123456789"].map((digit) => [digit, typeDigit])),
  };
}
