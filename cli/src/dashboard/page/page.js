// Asks the coordinator how things stand, and keeps the page in step.

import { show } from "./elements.js";
import * as views from "./views.js";
import { moment, percent } from "./wording.js";

const STATUS_INTERVAL = 1000;
const STATUS_PATIENCE = 15000;
const RESULTS_INTERVAL = 2000;

// The address ends in #SWEEP/TABLE. With none, the page stays with the first sweep that it showed.
let firstShown = null;
// What is chosen: { sweep, table, revision }.
let wanted = null;
let lastHeard = null;

async function ask(path, signal) {
  const response = await fetch(path, { signal });
  // The token has changed, and the page that asks for it is at this address.
  if (response.status === 401) location.reload();
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Runs a step again and again, one at a time. The function that it gives starts the next at once.
function repeat(interval, step) {
  let round;
  (async () => {
    for (;;) {
      round = new AbortController();
      const cutShort = new Promise((resolve) => round.signal.addEventListener("abort", resolve));
      if (!document.hidden) await Promise.race([step(round.signal), cutShort]);
      await Promise.race([new Promise((resolve) => setTimeout(resolve, interval)), cutShort]);
    }
  })();
  return () => round.abort();
}

// Keeps a part of the page at the wanted revision, and asks for nothing while it is there.
function follow(id, subjectOf, load) {
  let [subject, revision] = [null, null];
  const hurry = repeat(RESULTS_INTERVAL, async (signal) => {
    const choice = wanted;
    if (choice === null || choice.revision === revision) return;
    try {
      const content = await load(choice, signal);
      if (signal.aborted) return;
      content();
      revision = choice.revision;
    } catch (error) {
      if (!signal.aborted && revision === null) show(id, views.notice(`Not loaded yet: ${error.message}`));
    }
  });
  return () => {
    if (subjectOf(wanted) === subject) return;
    [subject, revision] = [subjectOf(wanted), null];
    show(id, views.notice("Loading…"));
    hurry();
  };
}

const followTable = follow(
  "table",
  ({ sweep, table }) => `${sweep}/${table.name}`,
  async ({ sweep, table }, signal) => {
    const rows = await ask(`sweeps/${sweep}/${table.name}.json`, signal);
    return () => show("table", views.table(rows, table));
  },
);

const followPlot = follow(
  "plot",
  ({ sweep }) => sweep,
  async ({ sweep, revision }) => {
    const image = Object.assign(new Image(), { alt: "A plot of the results" });
    image.src = `sweeps/${sweep}/plot.svg?revision=${revision}`;
    await image.decode();
    return () => document.getElementById("plot").replaceChildren(image);
  },
);

async function showChosen(sweep, tableName, signal) {
  const details = await ask(`sweeps/${sweep.id}/status.json`, signal);
  const table = details.tables.find(({ name }) => name === tableName) ?? details.tables[0];
  wanted = { sweep: sweep.id, table, revision: details.revision };
  show("heading", views.heading(sweep, details));
  show("tabs", views.tabs(details, table.name));
  show("work", views.work(details));
  followTable();
  followPlot();
}

async function showStatus(cutShort) {
  const signal = AbortSignal.any([cutShort, AbortSignal.timeout(STATUS_PATIENCE)]);
  let status;
  try {
    status = await ask("status.json", signal);
  } catch {
    if (cutShort.aborted) return;
    document.body.className = "lost";
    show("link", `No answer from the coordinator${lastHeard ? ` since ${moment(lastHeard)}` : ""}`);
    return;
  }
  lastHeard = new Date();
  document.body.className = "live";
  show("link", "Live");

  const [id, tableName] = location.hash.slice(1).split("/");
  const withId = (id) => status.sweeps.find((sweep) => sweep.id === id);
  const sweep = withId(id) ?? withId(firstShown) ?? views.inOrder(status.sweeps)[0];
  firstShown ??= sweep?.id;
  document.title = sweep?.state === "running" ? `${percent(sweep.progress)} · gamesweep` : "gamesweep";
  show("version", `gamesweep ${status.version}`);
  show("totals", views.totals(status));
  show("sweeps", views.sweeps(status.sweeps, sweep?.id));
  show("errors", views.errors(status));
  show("workers", views.workers(status.workers));

  // A sweep that was removed just now, or that this release cannot read, has no details.
  const isShown = sweep && (await showChosen(sweep, tableName, signal).then(() => true, () => false));
  if (cutShort.aborted) return;
  document.getElementById("chosen").hidden = !isShown;
  if (!isShown) wanted = null;
}

// By now the token is in a cookie. It need not stay in the address bar, or in the history.
if (location.search !== "") history.replaceState(null, "", location.pathname + location.hash);

const hurry = repeat(STATUS_INTERVAL, showStatus);
addEventListener("hashchange", hurry);
document.addEventListener("visibilitychange", hurry);
