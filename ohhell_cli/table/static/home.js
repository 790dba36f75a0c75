// The first screen: the saved matches, the classic game, the form for any other, and opening a record.

import { card } from "./cards.js";
import { byId, fill, html } from "./dom.js";
import { field, gameForm, partnersIn } from "./form.js";
import { wait } from "./presses.js";
import { openReview } from "./review.js";
import { showSaves } from "./saves.js";
import { ask, clearReport, patiently, Refusal, report, SLOW_START } from "./server.js";

const MAX_FILE_BYTES = 2 ** 26;
const SAVES_PATIENCE_MS = 1000; // a list that came after the rest would move the buttons below it

// Kept between visits, so that the last table, and the last file's matches, are offered again.
const choices = { options: {} };
let picked = { preset: null, labels: [] }; // by seat; an agent for one game may not suit another
let records = [];

export async function showHome(agents, signal) {
  let form;
  const labels = agents.labels.map((label) => ({ value: label, words: label }));
  const agentAt = (seat) => picked.labels[seat] ?? form.agent;
  const otherSeats = () => Array.from({ length: form.num_players.value - 1 }, (_, index) => index + 1);

  function drawAgents(answer) {
    form = answer;
    if (picked.preset !== form.preset.value) picked = { preset: form.preset.value, labels: [] };
    byId("summary").textContent = form.summary;
    const partners = partnersIn(form);
    const opponents = otherSeats().filter((seat) => !partners.includes(seat));
    const agentFields = (role, seats) =>
      seats.map((seat, index) =>
        field(
          `${role.toLowerCase()}-${index + 1}`,
          { label: seats.length > 1 ? `${role} ${index + 1}` : role, value: agentAt(seat), choices: labels },
          (label) => (picked.labels[seat] = label),
        ),
      );
    fill(byId("opponents"), agentFields("Partner", partners), agentFields("Opponent", opponents));
    fill(
      byId("stand-in"),
      agents.labels.map((label) => html("option", { value: label, selected: label === agentAt(0) }, label)),
    );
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
  byId("stand-in").onchange = ({ target }) => (picked.labels[0] = target.value);
  byId("form").onsubmit = async (event) => {
    event.preventDefault();
    if (!(await isSettled())) return;
    const first = event.submitter === byId("watch") ? agentAt(0) : null;
    start({ ...choices, players: [first, ...otherSeats().map(agentAt)] });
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
