// One rule for the whole page: a press acts on what was under the finger when the player saw it.

export const DOUBLE_PRESS_MS = 600; // longer than the gap in a slow double press
export const GLANCE_MS = 250; // nobody sees a new button and presses it sooner
const CONTROLS = "button, a, summary, label";

const holds = new WeakMap(); // by element, how many reasons it has to take no press
let touched = null; // where the finger came down
let recent = null; // the press that may yet be doubled
let isKeyboard = false;

export const usesKeyboard = () => isKeyboard;
export const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Nothing in `element` takes a press until the promise is settled. Returns what the promise does. */
export async function hold(element, until) {
  const count = (change) => {
    holds.set(element, (holds.get(element) ?? 0) + change);
    element.classList.toggle("held", holds.get(element) > 0);
  };
  count(1);
  try {
    return await until;
  } finally {
    count(-1);
  }
}

/** A handler for a button that stays where it is, and that a double press must not work twice. */
export const once = (work) => (event) => hold(event.currentTarget, Promise.all([work(), wait(DOUBLE_PRESS_MS)]));

/** Whether the control has come to lie where the last press fell: under the finger, or under the keyboard's focus. */
function tookThePlace(control, point) {
  if (!recent || control === recent.control || Boolean(point) !== Boolean(recent.point)) return false;
  return !point || control.contains(document.elementFromPoint(...recent.point));
}

function onClick(event) {
  const control = event.target.closest(CONTROLS);
  if (!control || !event.isTrusted) return;
  if (control === recent?.control && event.target.matches("input")) return; // a label passes its click on
  const point = event.detail > 0 && touched?.point; // a key's click has no detail
  const changedUnderFinger = point && (touched.wasHeld || !touched.target.isConnected);
  if (control.closest(".held") || changedUnderFinger || tookThePlace(control, point)) {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  const press = (recent = { control, point });
  wait(DOUBLE_PRESS_MS).then(() => recent === press && (recent = null));
}

function onPointerDown({ target, clientX, clientY }) {
  isKeyboard = false;
  touched = { target, point: [clientX, clientY], wasHeld: Boolean(target.closest(".held")) };
}

function onKeyDown(event) {
  isKeyboard = true;
  if (!["Enter", " "].includes(event.key)) recent = null;
  if (event.repeat && event.key === "Enter") event.preventDefault(); // held down, it would play out the hand
}

addEventListener("click", onClick, { capture: true });
addEventListener("pointerdown", onPointerDown, { capture: true });
addEventListener("keydown", onKeyDown, { capture: true });
