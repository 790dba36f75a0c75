// Draws what lies under the felt: the news, the bids or other buttons, and the near seat's hand.

import { card, cardBack, cardWords, isCard, suitMark, suitName } from "./cards.js";
import { byId, fill, html } from "./dom.js";
import { GLANCE_MS, hold, usesKeyboard, wait } from "./presses.js";
import { deed, isScored, narration, sentence, signedIfNegative, whyWait } from "./words.js";

const NARROW_ROW = 10; // the most cards that a finger can tell apart across a phone

export const holdDock = (until) => hold(byId("dock"), until);

export function setDetail(text) {
  byId("detail").textContent = text;
}

/** `onMove` takes a legal move's name, and `buttons` stand in for the moves between rounds. */
export function drawDock(scene, onMove, buttons = []) {
  fillDock(byId("dock"), scene, onMove, buttons);
  if (scene.moves.length || buttons.length) holdDock(wait(GLANCE_MS));
}

export function fillDock(dock, scene, onMove, buttons) {
  const part = (id) => dock.querySelector(`#${id}`);
  const [prompt, detail] = narration(scene);
  part("prompt").textContent = prompt;
  dock.classList.toggle("your-turn", scene.moves.length > 0);

  function moveButton({ move, why_not: whyNot }, label, content) {
    const refusal = whyNot && `You cannot ${deed(move)}: ${whyNot}.`;
    const picked = refusal || (move.startsWith("bid ") ? `Enter bids ${move.slice(4)}. ${detail}`.trim() : detail);
    return html(
      "button",
      {
        class: ["move", whyNot ? "barred" : "legal"],
        "data-move": move,
        "aria-label": label,
        "aria-disabled": whyNot && "true", // not `disabled`, which would keep the reason from the keyboard
        title: whyNot && sentence(whyNot),
        onclick: () => (whyNot ? setDetail(refusal) : onMove(move)),
        onfocus: () => usesKeyboard() && setDetail(picked),
        onblur: () => setDetail(detail),
      },
      content,
    );
  }
  const others = scene.moves.filter(({ move }) => !isCard(move));
  fill(
    part("choices"),
    others.map((offer) => moveButton(offer, deed(offer.move), faceOf(offer.move, scene))),
    buttons,
  );

  const { name: owner, cards, unseen } = scene.seats[0];
  const onclick = scene.you !== null && (() => setDetail(whyWait(scene)));
  const held = (name) => {
    const offer = scene.moves.find(({ move }) => move === name);
    if (offer) return moveButton(offer, cardWords(name), card(name));
    return html("span", { "data-move": name, onclick }, card(name));
  };
  const onForehead = () =>
    html("span", { role: "img", "aria-label": "your card, which only the others can see", onclick }, cardBack());
  const showsStanding = isScored(scene) && scene.sheet.length > 0;
  fill(
    part("hand"),
    showsStanding ? standing(scene) : fan([...cards.map(held), ...Array.from({ length: unseen }, onForehead)]),
  );
  part("owner").textContent = showsStanding ? "" : `${owner === "You" ? "Your" : `${owner}’s`} hand`;
  part("detail").textContent = detail; // last, since a button that loses the focus by being replaced sets the old one
}

function faceOf(move, { stock }) {
  const [kind, what] = move.split(" ");
  return { bid: what, pass: stock > 0 ? "Pass and draw" : "Pass" }[kind] ?? [suitMark(what), " ", suitName(what)];
}

function fan(cards) {
  const narrowColumns = Math.ceil(cards.length / Math.ceil(cards.length / NARROW_ROW));
  return (
    cards.length > 0 &&
    html("div", { class: "fan", "--overlapped": cards.length - 1, "--narrow-overlapped": narrowColumns - 1 }, cards)
  );
}

function standing({ sides, winners }) {
  const entry = ({ seats, name, score, place }) =>
    html(
      "li",
      { class: winners.includes(seats[0]) && "winner" },
      html("small", {}, `${place}.`),
      html("span", { title: name }, name),
      html("b", {}, signedIfNegative(score)),
    );
  const ranked = sides.toSorted((one, other) => one.place - other.place);
  const columns = sides.length > 5 ? Math.ceil(sides.length / 2) : sides.length;
  return html("ol", { id: "standing", "--narrow-columns": columns, "aria-label": "Standing" }, ranked.map(entry));
}
