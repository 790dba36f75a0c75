// The fields that choose a game and its house rules. The server works out what follows from each choice.

import { fill, html } from "./dom.js";
import { ask, clearReport, report } from "./server.js";

const FORMULA_HELP =
  "It may use “bid”, “tricks” (those taken), “off” (their difference) and “hand_size”.";

/** Draws into `element`, a form, and calls `onDraw` with each answer. `choices` is changed in place. */
export async function gameForm(element, path, choices, onDraw, signal) {
  let form = await ask(path, choices, signal);
  let settled = Promise.resolve(); // each choice builds on the answer to the one before
  let isRefused = false; // whether the last choice was
  const part = (name) => element.querySelector(`.${name}`);

  /** A choice that the server refuses is taken back. */
  function choose(change, typedFormula) {
    settled = settled.then(async () => {
      const changed = { ...choices, ...change() };
      try {
        form = await ask(path, changed, signal);
        Object.assign(choices, changed);
        isRefused = false;
        clearReport();
      } catch (error) {
        isRefused = true;
        report(error);
        if (signal.aborted) return;
      }
      draw(typedFormula);
    });
  }

  const optionChange = (name, value) => () => {
    const { [name]: before, ...others } = choices.options;
    // A switch that is put back, or a formula that is wiped, follows the other rules again.
    const isPutBack = value === "" || (typeof value === "boolean" && before === !value);
    return { options: isPutBack ? others : { ...others, [name]: value } }; // of two that clash, the last wins
  };
  const setOption = (name) => (value) => choose(optionChange(name, value));

  /** A formula that was refused stays, to be corrected. */
  function formulaField(value) {
    const onchange = ({ target }) => choose(optionChange("scoring", target.value.trim()), target.value);
    const onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // or the match would start, even if the formula is refused
      onchange(event);
    };
    const placeholder = "10 + bid if off == 0 else -off";
    const input = html("input", { type: "text", name: "formula", value, placeholder, onchange, onkeydown });
    return html("label", { class: "wide" }, "Or score by a formula", input, html("small", {}, FORMULA_HELP));
  }

  function draw(typedFormula) {
    const focused = document.activeElement.name;
    fill(
      part("game-fields"),
      field("preset", form.preset, (preset) => choose(() => ({ preset, options: {} }))),
      field("num_players", form.num_players, setOption("num_players")),
      field("length", form.length, (length) => choose(() => ({ length }))),
      form.teams.choices.length > 1 && field("teams", form.teams, setOption("teams")),
    );
    const rules = Object.entries(form.house_rules);
    const isSwitch = ([, rule]) => rule.choices.length === 0;
    const [scoring, ...others] = [...rules.filter((rule) => !isSwitch(rule)), ...rules.filter(isSwitch)].map(
      ([name, rule]) => field(name, rule, setOption(name)),
    );
    fill(part("house-rules"), scoring, form.formula !== null && formulaField(typedFormula || form.formula), others);
    onDraw(form);
    if (focused) element.elements[focused]?.focus?.();
  }

  draw();
  // Whether the rules are as the form shows them, once every choice has its answer.
  return () => settled.then(() => !(isRefused && element.elements.formula?.value));
}

/** The seats of your team, without your own, which is the first. */
export const partnersIn = (form) => form.sides.find((seats) => seats.includes(0)).slice(1);

/** A select, or a switch if there is nothing to choose from. */
export function field(name, { label, value, choices: offered }, onChange) {
  if (offered.length === 0) {
    const box = html("input", { type: "checkbox", name, checked: value, onchange: () => onChange(!value) });
    return html("label", { class: "switch" }, box, label);
  }
  const option = (choice) =>
    html("option", { selected: JSON.stringify(choice.value) === JSON.stringify(value) }, choice.words);
  const onchange = ({ target }) => onChange(offered[target.selectedIndex].value);
  return html("label", {}, label, html("select", { name, onchange }, offered.map(option)));
}
