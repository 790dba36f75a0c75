// Who is with whom. A team has a letter and a colour, and a seat without partners is a side of one.

import { html } from "./dom.js";

export const hasTeams = ({ sides, seats }) => sides.length < seats.length;

export const isYourPartner = ({ you, seats }, seat) =>
  you !== null && seat !== you && seats[seat].team !== null && seats[seat].team === seats[you].team;

const LETTERS = "ABCDE";

export const teamName = (team) => `Team ${LETTERS[team]}`;

export const teamBadge = (team) =>
  html("span", { class: "badge", "data-team": team, role: "img", "aria-label": teamName(team) }, LETTERS[team]);
