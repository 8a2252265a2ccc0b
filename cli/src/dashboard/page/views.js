// Each part of the page, as a function of what the coordinator said.

import { element } from "./elements.js";
import { bytes, count, duration, moment, percent, roughly, several } from "./wording.js";

const URGENCY = ["running", "waiting", "failed", "limit", "paused", "finished", "cancelled"];

const NEXT_STEPS = {
  waiting: "waiting for a worker",
  limit: "stopped at a limit",
  failed: "see the errors",
};

const span = (style, ...children) => element("span", { class: style }, children);
const empty = (...children) => element("p", { class: "empty" }, children);
const code = (text) => element("code", {}, text);
const badge = (state) => span(`badge ${state}`, state);
const title = (text, note = "") => element("h2", {}, text, span("note", note));
const nameOf = (sweep) => sweep.label || sweep.question;
const sum = (items, field) => items.reduce((total, item) => total + item[field], 0);
const bar = (share, state) => element("progress", { class: state, max: 1, value: share });

export const inOrder = (sweeps) =>
  [...sweeps].sort(
    (one, other) =>
      URGENCY.indexOf(one.state) - URGENCY.indexOf(other.state) ||
      nameOf(one).localeCompare(nameOf(other), "en", { numeric: true }),
  );

function grid(columns, numeric, rows) {
  const cell = (tag) => (content, place) => element(tag, { class: numeric[place] ? "number" : null }, content);
  const head = element("thead", {}, element("tr", {}, columns.map(cell("th"))));
  const body = element("tbody", {}, rows.map((row) => element("tr", {}, row.map(cell("td")))));
  return element("div", { class: "scroll", tabindex: 0 }, element("table", {}, head, body));
}

// NAME@MACHINE. The name is the part that people know.
function workerName(worker) {
  const at = worker.lastIndexOf("@");
  return element("bdi", { class: "worker", title: worker }, at > 0 ? worker.slice(0, at) : worker);
}

export function totals({ sweeps, workers }) {
  const running = sweeps.filter((sweep) => sweep.state === "running").length;
  const busy = workers.reduce((total, it) => total + Math.min(it.running_shards, it.threads), 0);
  return [
    span("", `${several(running, "sweep")} running`),
    span("", several(workers.length, "worker")),
    span("", `${count(busy)} of ${several(sum(workers, "threads"), "thread")} busy`),
  ];
}

function outlook({ state, seconds_left }) {
  if (state !== "running") return NEXT_STEPS[state] ?? "";
  return seconds_left === null ? "time left not known yet" : `about ${duration(seconds_left)} left`;
}

export function sweeps(all, chosen) {
  const entry = (sweep) =>
    element(
      "a",
      { class: "sweep", href: `#${sweep.id}`, "aria-current": sweep.id === chosen ? "true" : null },
      span("line", element("b", { dir: "auto" }, nameOf(sweep)), badge(sweep.state)),
      sweep.label !== "" && span("question", sweep.question),
      sweep.state !== "finished" && [
        bar(sweep.progress, sweep.state),
        span("line note", span("share", percent(sweep.progress)), span("", outlook(sweep))),
      ],
    );
  return [
    title("Sweeps", count(all.length)),
    all.length === 0
      ? empty("None yet. Start one with ", code("gamesweep submit staircase dawson --to 40"), ".")
      : element("nav", { class: "scroll" }, inOrder(all).map(entry)),
  ];
}

export function errors({ sweeps, workers, warnings }) {
  const item = (style, head, text) => element("li", { class: style }, element("b", {}, head), span("", text));
  const items = [
    ...sweeps.flatMap((sweep) => sweep.problems.map((problem) => item("problem", nameOf(sweep), problem))),
    ...workers
      .filter((worker) => worker.state === "quarantined")
      .map((worker) => item("problem", workerName(worker.name), "is quarantined, and gets no work")),
    ...warnings.map(({ time, message, details }) =>
      item("warning", message, [moment(new Date(time * 1000)), details && ` · ${details}`]),
    ),
  ];
  return [
    title("Errors", items.length === 0 ? "none" : count(items.length)),
    items.length > 0 && element("ul", { class: "scroll", tabindex: 0 }, items),
  ];
}

export function workers(all) {
  const row = (worker) => [
    workerName(worker.name),
    badge(worker.state),
    `${Math.min(worker.running_shards, worker.threads)}/${worker.threads}`,
    bytes(worker.memory),
    worker.units_per_second === null ? "…" : roughly(worker.units_per_second),
    count(worker.finished_shards),
  ];
  const columns = ["name", "state", "threads", "memory", "units/s", "shards"];
  return [
    title("Workers", count(all.length)),
    all.length === 0
      ? empty("None has joined. Start one with ", code("gamesweep work --access worker.json"), ".")
      : grid(columns, [false, false, true, true, true, true], all.map(row)),
  ];
}

export function heading(sweep, details) {
  const fact = (name, value) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  const plot = { class: "button", href: `sweeps/${sweep.id}/plot.svg`, download: `${sweep.id}.svg` };
  return [
    element("h2", {}, element("bdi", {}, nameOf(sweep)), badge(sweep.state), element("a", plot, "Download plot")),
    element("p", { class: "command" }, code(details.command)),
    element(
      "dl",
      {},
      fact("Progress", percent(sweep.progress)),
      fact("Time left", sweep.seconds_left === null ? "–" : duration(sweep.seconds_left)),
      fact("Computing time", duration(sum(details.contributors, "seconds"))),
      fact("Computed twice", percent(details.checked)),
      fact("Id", code(sweep.id)),
    ),
  ];
}

export function tabs({ id, tables }, chosen) {
  const tab = ({ name }) =>
    element("a", { href: `#${id}/${name}`, "aria-current": name === chosen ? "true" : null }, name);
  const download = { class: "button", id: "csv", href: `sweeps/${id}/${chosen}.csv` };
  return [element("nav", {}, tables.map(tab)), element("a", download, "Download CSV")];
}

export function table({ columns, numeric, rows, finished, cut }, { name, on_request }) {
  if (rows.length === 0 && !finished) {
    return on_request
      ? empty("No rows yet. This table is computed only for ", code(`--table ${name}`), ".")
      : empty("No rows are finished yet.");
  }
  const extent = cut ? `The first ${count(rows.length)} rows; the CSV has all` : several(rows.length, "row");
  return [
    grid(columns, numeric, rows),
    element("p", { class: "note" }, extent, finished ? "." : ". The table is not finished."),
  ];
}

export function work({ stages, open_stages, finished_stages, contributors }) {
  const stage = (it) => [
    it.title,
    bar(it.finished_units / it.units, "running"),
    `${count(it.finished_units)} of ${count(it.units)}`,
    count(it.running_shards),
  ];
  const contributor = (it) => [workerName(it.worker), count(it.shards), duration(it.seconds), count(it.checked_shards)];
  return [
    title("Stages", `${count(finished_stages)} finished, ${count(open_stages)} open`),
    stages.length > 0 && grid(["stage", "", "units", "running shards"], [false, false, true, true], stages.map(stage)),
    contributors.length > 0 &&
      grid(["computed by", "shards", "time", "computed twice"], [false, true, true, true], contributors.map(contributor)),
  ];
}

export const notice = empty;
