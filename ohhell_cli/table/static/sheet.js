// Draws the score sheet: a line for each finished round, and the totals.

import { suitMark } from "./cards.js";
import { byId, fill, html } from "./dom.js";
import { signed } from "./words.js";

let drawn = "";

export function drawSheet({ seats, sheet, layout, double_suit: doubled }) {
  // Most moves leave the sheet as it is, and then it should stay where it was scrolled to.
  const content = JSON.stringify([layout, doubled, seats.map(({ name }) => name), sheet]);
  if (content === drawn) return;
  drawn = content;
  const isTricks = layout === "tricks";
  const cell = (result, seat) => {
    const note = isTricks ? `${result.tricks[seat]}/${result.bids[seat]}` : result.cards_left[seat];
    const isSuccess = isTricks ? result.tricks[seat] === result.bids[seat] : result.winner === seat;
    return html(
      "td",
      { class: isSuccess && "success" },
      html("span", {}, signed(result.points[seat])),
      html("small", {}, note),
    );
  };
  const roundOf = ({ hand_size: size, trump, is_tie_break: isTieBreak }) => [
    size,
    trump && suitMark(trump),
    trump && trump === doubled && html("small", {}, "double"),
    isTieBreak && html("small", {}, "tie-break"),
  ];
  const line = (result, index) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, isTricks ? roundOf(result) : index + 1),
      seats.map((_, seat) => cell(result, seat)),
    );
  fill(
    byId("sheet"),
    html(
      "table",
      { class: seats.length > 4 && "crowded" },
      html(
        "caption",
        {},
        html("b", {}, "Score sheet"),
        html("small", {}, isTricks ? "points, and tricks won/bid" : "points, and cards left"),
      ),
      html(
        "thead",
        {},
        html(
          "tr",
          {},
          html("th", { scope: "col" }, isTricks ? "Cards" : "Round"),
          seats.map(({ name }) => html("th", { scope: "col", title: name }, name)),
        ),
      ),
      html("tbody", {}, sheet.map(line)),
      html(
        "tfoot",
        {},
        html(
          "tr",
          {},
          html("th", { scope: "row" }, "Total"),
          seats.map(({ score }) => html("td", {}, score)),
        ),
      ),
    ),
  );
}
