// The first screen: the saved matches, the classic game, the form for any other, and opening a record.

import { card } from "./cards.js";
import { byId, fill, html, refill } from "./dom.js";
import { field, gameForm, partnersIn } from "./form.js";
import { wait } from "./presses.js";
import { openReview } from "./review.js";
import { showSaves } from "./saves.js";
import { ask, clearReport, patiently, Refusal, report, SLOW_START } from "./server.js";

const MAX_FILE_BYTES = 2 ** 26;
const SAVES_PATIENCE_MS = 1000; // a list that came after the rest would move the buttons below it

// Kept between visits, so that the last table, and the last file's matches, are offered again.
const choices = { options: {} };
let picked = { preset: null, labels: {} }; // by role; an agent for one game may not suit another
let records = [];

export async function showHome(agents, signal) {
  let form;
  const labels = agents.labels.map((label) => ({ value: label, words: label }));
  const agentAs = (role) => picked.labels[role] ?? form.agent;

  /** The other seats, each with its `name`, such as "opponent-2", which a change of seating does not change. */
  function roles() {
    const partners = partnersIn(form);
    const opponents = [...Array(form.num_players.value).keys()].filter((seat) => seat && !partners.includes(seat));
    const named = (role, seats) =>
      seats.map((seat, index) => ({
        seat,
        name: `${role.toLowerCase()}-${index + 1}`,
        label: seats.length > 1 ? `${role} ${index + 1}` : role,
      }));
    return [...named("Partner", partners), ...named("Opponent", opponents)];
  }

  function drawAgents(answer) {
    form = answer;
    if (picked.preset !== form.preset.value) picked = { preset: form.preset.value, labels: {} };
    byId("summary").textContent = form.summary;
    const agentField = ({ name, label }) =>
      field(name, { label, value: agentAs(name), choices: labels }, (agent) => (picked.labels[name] = agent));
    refill(byId("opponents"), roles().map(agentField));
    refill(
      byId("stand-in"),
      agents.labels.map((label) => html("option", { value: label }, label)),
    );
    byId("stand-in").value = agentAs("stand-in");
  }

  const isSettled = await gameForm(byId("form"), "form", choices, drawAgents, signal);

  async function whileBusy(work) {
    clearReport();
    byId("home").inert = true;
    try {
      await patiently(work, () => (byId("setting-up").textContent = `Setting the table. ${SLOW_START}`));
    } catch (error) {
      report(error);
    } finally {
      byId("home").inert = false;
      byId("setting-up").textContent = "";
    }
  }

  const start = (setup) => whileBusy(ask("matches", setup, signal).then(({ id }) => (location.hash = `match/${id}`)));

  async function openFile(file) {
    records = await recordsIn(file);
    if (records.length === 1) return openReview(records[0], signal);
    byId("match-count").textContent = `The file holds ${records.length} matches. Open number`;
    Object.assign(byId("match-number"), { max: records.length, value: 1 });
    byId("which-match").hidden = false;
  }

  byId("classic").onclick = () =>
    start({ preset: "oh_hell", is_classic: true, players: [null, ...Array(3).fill(agents.usual)] });
  byId("stand-in").onchange = ({ target }) => (picked.labels["stand-in"] = target.value);
  byId("form").onsubmit = async (event) => {
    event.preventDefault();
    if (!(await isSettled())) return;
    const first = event.submitter === byId("watch") ? agentAs("stand-in") : null;
    const others = roles().toSorted((one, other) => one.seat - other.seat);
    start({ ...choices, players: [first, ...others.map(({ name }) => agentAs(name))] });
  };
  byId("record-file").onchange = ({ target }) => {
    byId("which-match").hidden = true;
    if (target.files.length) whileBusy(openFile(target.files[0]));
    target.value = ""; // or choosing the same file again would do nothing
  };
  byId("which-match").onsubmit = (event) => {
    event.preventDefault();
    whileBusy(openReview(records[byId("match-number").valueAsNumber - 1], signal));
  };

  document.title = byId("title").textContent = "Oh Hell";
  byId("heading").textContent = "and its relatives";
  fill(
    byId("fan"),
    ["1o", "11e", "W1", "AS", "QH"].map((name, index) => card(name, { "--place": index - 2 })),
  );
  await Promise.race([showSaves(signal), wait(SAVES_PATIENCE_MS)]);
  signal.throwIfAborted();
  byId("home").hidden = false;
}

/** A file holds a match on each line. Only the chosen one is sent, and the server says what is wrong with it. */
async function recordsIn(file) {
  if (file.size > MAX_FILE_BYTES)
    throw new Refusal(`${file.name} is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8"; // Windows redirects output as UTF-16
  const text = new TextDecoder(encoding).decode(bytes);
  const isSpreadOut = /^\s*\{\s*[\r\n]\s*"/.test(text); // one match, as an editor may save it
  const lines = isSpreadOut ? [text] : text.split(/[\r\n]+/).filter((line) => line.trim());
  if (lines.length === 0) throw new Refusal(`${file.name} is empty`);
  if (!lines.some((line) => line.trim().startsWith("{") && /"rounds"/i.test(line)))
    throw new Refusal(`${file.name} is not a file of records, which holds each match on one line, as JSON`);
  return lines;
}
