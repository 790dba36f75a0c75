// Draws what lies under the felt: the news, the bids or other buttons, and the near seat's hand.

import { card, cardBack, cardWords, isCard } from "./cards.js";
import { byId, fill, html } from "./dom.js";
import { deed, isScored, narration, sentence } from "./words.js";

const NARROW_ROW = 10; // the most cards that a finger can tell apart across a phone

export function setDetail(text) {
  byId("detail").textContent = text;
}

/** `onMove` takes a legal move's name, and `buttons` stand in for the moves between rounds. */
export function drawDock(scene, onMove, buttons = []) {
  const [prompt, detail] = narration(scene);
  byId("prompt").textContent = prompt;
  setDetail(detail);
  byId("dock").classList.toggle("your-turn", scene.moves.length > 0);

  const moveButton = ({ move, why_not: whyNot }, label, content) =>
    html(
      "button",
      {
        class: ["move", whyNot ? "barred" : "legal"],
        "data-move": move,
        "aria-label": label,
        "aria-disabled": whyNot && "true", // not `disabled`, which would keep the reason from the keyboard
        title: whyNot && sentence(whyNot),
        onclick: ({ detail: clicks }) => {
          if (whyNot) setDetail(`You cannot ${deed(move)}: ${whyNot}.`);
          else if (clicks < 2) onMove(move); // the rest of a double click would fall on the next turn's moves
        },
      },
      content,
    );
  const others = scene.moves.filter(({ move }) => !isCard(move));
  fill(
    byId("choices"),
    others.map((offer) => moveButton(offer, offer.move, offer.move.replace("bid ", "").replace("pass", "Pass"))),
    buttons,
  );

  const { cards, unseen } = scene.seats[0];
  const held = (name) => {
    const offer = scene.moves.find(({ move }) => move === name);
    return offer ? moveButton(offer, cardWords(name), card(name)) : html("span", { "data-move": name }, card(name));
  };
  fill(
    byId("hand"),
    isScored(scene) ? standing(scene) : fan([...cards.map(held), ...Array.from({ length: unseen }, onForehead)]),
  );
}

const onForehead = () =>
  html("span", { role: "img", "aria-label": "your card, which only the others can see" }, cardBack());

function fan(cards) {
  const narrowColumns = Math.ceil(cards.length / Math.ceil(cards.length / NARROW_ROW));
  return (
    cards.length > 0 &&
    html("div", { class: "fan", "--overlapped": cards.length - 1, "--narrow-overlapped": narrowColumns - 1 }, cards)
  );
}

function standing({ seats, winners }) {
  const entry = ({ name, score, place }, seat) => ({
    place,
    element: html(
      "li",
      { class: winners.includes(seat) && "winner" },
      html("small", {}, `${place}.`),
      html("span", {}, name),
      html("b", {}, score),
    ),
  });
  const entries = seats.map(entry).sort((one, other) => one.place - other.place);
  return html(
    "ol",
    { id: "standing", "aria-label": "Standing" },
    entries.map(({ element }) => element),
  );
}
