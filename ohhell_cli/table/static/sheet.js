// Draws the score sheet: a line for each finished round, and the totals.

import { suitMark } from "./cards.js";
import { byId, fill, html } from "./dom.js";
import { hasTeams, teamBadge } from "./teams.js";
import { signed, signedIfNegative } from "./words.js";

let drawn = "";

export function drawSheet(scene) {
  const { sides, sheet, layout, double_suit: doubled } = scene;
  // Most moves leave the sheet as it is, and then it should stay where it was scrolled to.
  const content = JSON.stringify([layout, doubled, sides, sheet]);
  if (content === drawn) return;
  drawn = content;
  const isTricks = layout === "tricks";
  const cell = (result, { seats }) => {
    const [seat] = seats;
    const note = isTricks ? `${result.team_tricks[seat]}/${result.team_bids[seat]}` : result.team_cards_left[seat];
    const isSuccess = isTricks ? result.team_tricks[seat] === result.team_bids[seat] : seats.includes(result.winner);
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
  const heading = ({ name }, team) =>
    html("th", { scope: "col", title: name }, hasTeams(scene) && teamBadge(team), html("span", {}, name));
  const line = (result, index) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, isTricks ? roundOf(result) : index + 1),
      sides.map((side) => cell(result, side)),
    );
  const numbers = [...sides.map(({ score }) => `${score}`), ...sheet.flatMap(({ points }) => points.map(signed))];
  fill(
    byId("sheet"),
    html(
      "table",
      {
        class: [hasTeams(scene) && "teams", sides.length > 4 && "crowded", sides.length > 6 && "packed"],
        "--digits-across": sides.length * Math.max(...numbers.map((number) => number.length)),
      },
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
          sides.map(heading),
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
          sides.map(({ score }) => html("td", {}, signedIfNegative(score))),
        ),
      ),
    ),
  );
}
