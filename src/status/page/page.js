// The status page. All that comes from the job enters the page as text, never as markup.
"use strict";

/**
 * @typedef {{tuples: number, markers: number}} Port
 * @typedef {{open: number, due: ?string, why: string}} Windows
 * @typedef {{name: string, inputs: Port[], outputs: Port[], metrics: Object<string, number>,
 *   watermark: ?string, heldBy: ?number, windows: ?Windows, waiting: string, fault: boolean,
 *   idle: boolean, busy: boolean, pushesBack: boolean, queueFill: ?number, region: ?number,
 *   stateBytes: number}} Operator
 * @typedef {{from: number, output: number, to: number, input: number}} Stream
 * @typedef {{checkpoints: number, resets: number, checkpointSeconds: ?number,
 *   checkpointAgeSeconds: ?number}} Region
 * @typedef {{name: string, running: boolean, now: string, operators: Operator[], streams: Stream[],
 *   regions: Region[], warnings: string[]}} Job
 * @typedef {{seconds: number, job: Job}} Sample
 * @typedef {Object<string, string | number>} Attributes
 */

const pollMilliseconds = 1000;
const samplesMax = 300;
/** @type {Sample[]} */
const samples = [];

/** @type {(id: string) => Element} */
const byId = (id) => /** @type {Element} */ (document.getElementById(id));

/** @type {(node: Element, attributes: Attributes, children: (Node | string)[]) => Element} */
const fill = (node, attributes, children) => {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.replaceChildren(...children);
  return node;
};

/** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => Element} */
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {typeof html} */
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(values: number[]) => number} */
const sum = (values) => values.reduce((a, b) => a + b, 0);
/** @type {(ports: Port[]) => number} */
const tuplesOf = (ports) => sum(ports.map((port) => port.tuples));
/** @type {(value: number) => string} */
const whole = (value) => value.toLocaleString("en-US");
const brief = new Intl.NumberFormat("en-US", {notation: "compact", maximumSignificantDigits: 3}).format;
/** @type {(share: number) => string} */
const percent = (share) => `${Math.round(share * 100)}%`;
/** @type {(size: number) => string} */
const bytes = (size) =>
  size < 1e3 ? `${size} B` : size < 1e6 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;

/** @type {(job: Job) => number} */
const totalIn = (job) =>
  sum(job.operators.filter((op) => op.inputs.length === 0).map((op) => tuplesOf(op.outputs.slice(0, 1))));
/** @type {(job: Job) => number} */
const totalOut = (job) =>
  sum(job.operators.filter((op) => op.outputs.length === 0).map((op) => tuplesOf(op.inputs)));

/**
 * A reset takes counts back, which is no negative rate.
 * @type {(count: (job: Job) => number, at?: number) => number}
 */
const rateOf = (count, at = samples.length - 1) => {
  if (at < 1) return 0;
  const [before, after] = [samples[at - 1], samples[at]];
  return Math.max(0, count(after.job) - count(before.job)) / (after.seconds - before.seconds);
};

/** @type {(index: number) => number} */
const busyShare = (index) => {
  const recent = samples.slice(-20);
  return recent.filter((sample) => sample.job.operators[index].busy).length / recent.length;
};

/** @type {(op: Operator) => boolean} */
const isFull = (op) => op.pushesBack || (op.queueFill || 0) >= 0.9;

/** @param {Job} job */
function showHeader(job) {
  const faults = job.operators.filter((op) => op.fault);
  const phase = faults.length > 0 ? "fault" : job.running ? "running" : "not running";
  /** @type {(name: string) => string} */
  const total = (name) => `${whole(sum(job.operators.map((op) => op.metrics[name] || 0)))} ${name}`;
  document.title = `${job.name} · Weir`;
  fill(byId("name"), {}, [job.name]);
  fill(byId("phase"), {class: `pill ${phase.replace(" ", "-")}`}, [phase]);
  fill(byId("totals"), {}, [
    `${whole(totalIn(job))} in, ${whole(totalOut(job))} out, ${total("late")}, ${total("skipped")}`,
  ]);
  fill(byId("faults"), {}, faults.map((op) => html("p", {}, `${op.name}: ${op.waiting}`)));
}

/** @param {Job} job */
function showWindows(job) {
  const lines = job.operators.flatMap(({name, windows}) =>
    windows ? [html("p", {}, html("b", {}, name), `, ${whole(windows.open)} open. ${windows.why}`)] : []);
  fill(byId("windows"), {}, lines.length > 0 ? lines : [html("p", {class: "faint"}, "The job has no windows and no keyed state.")]);
}

/**
 * Each operator's column is its longest path from a source, with loops left out.
 * @type {(job: Job) => number[]}
 */
const columnsOf = (job) => {
  /** @type {number[]} */
  const columns = [];
  /** @type {(index: number) => number} */
  const place = (index) => {
    if (columns[index] !== undefined) return columns[index];
    columns[index] = -1;
    const feeders = job.streams.filter((stream) => stream.to === index);
    columns[index] = Math.max(-1, ...feeders.map((stream) => place(stream.from))) + 1;
    return columns[index];
  };
  return job.operators.map((_, index) => place(index));
};

/**
 * The operators between each open window and the input that holds its watermark.
 * @type {(job: Job) => Set<number>}
 */
const holdersOf = (job) => {
  const holders = new Set();
  for (const op of job.operators.filter(({windows}) => windows && windows.due)) {
    for (let at = op.heldBy; at !== null; at = job.operators[at].heldBy) holders.add(at);
  }
  return holders;
};

/** @type {(op: Operator) => string} */
const noteOf = (op) => {
  if (op.fault) return "fault";
  if (isFull(op)) return "pushes back";
  if (op.windows) return `${whole(op.windows.open)} open`;
  if (op.idle) return "idle";
  return op.watermark ? `at ${op.watermark.slice(11, 19)}` : "";
};

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = "600 13px system-ui, sans-serif";

/**
 * Names that are alike mostly differ at one end, so a long one loses its middle.
 * @type {(name: string, width: number) => string}
 */
const fitted = (name, width) => {
  const letters = [...name];
  let shown = name;
  for (let kept = Math.min(letters.length - 1, width); kept > 1 && ruler.measureText(shown).width > width; kept--) {
    shown = `${letters.slice(0, Math.floor(kept / 2)).join("")}…${letters.slice(-Math.ceil(kept / 2)).join("")}`;
  }
  return shown;
};

/** @param {Job} job */
function showGraph(job) {
  const [width, height, stepX, stepY] = [150, 58, 206, 74];
  /** @type {number[]} */
  const rows = [];
  const places = columnsOf(job).map((column) => {
    rows[column] = (rows[column] || 0) + 1;
    return {x: 2 + column * stepX, y: 2 + (rows[column] - 1) * stepY};
  });
  const streams = job.streams.flatMap(({from, output, to}) => {
    const [x1, y1, x2, y2] = [places[from].x + width, places[from].y + height / 2, places[to].x, places[to].y + height / 2];
    const rate = rateOf((each) => each.operators[from].outputs[output].tuples);
    const state = isFull(job.operators[to]) ? "full" : rate > 0 ? "flows" : "";
    const turn = Math.max(x1, x2 - (stepX - width));
    return [
      svg("path", {class: `stream ${state}`, d: `M${x1} ${y1}H${turn}C${turn + 36} ${y1} ${x2 - 36} ${y2} ${x2} ${y2}`}),
      svg("text", {x: x1 + 4, y: y1 - 6}, `${brief(rate)}/s`),
    ];
  });
  const holders = holdersOf(job);
  const nodes = job.operators.map((op, index) =>
    svg("g", {transform: `translate(${places[index].x} ${places[index].y})`},
      svg("title", {}, `${op.name}\n${op.waiting}`),
      svg("rect", {class: `node ${op.fault ? "fault" : holders.has(index) ? "holds" : ""}`, width, height, rx: 6}),
      svg("text", {class: "name", x: 9, y: 19}, fitted(op.name, width - 18)),
      svg("text", {x: 9, y: 35}, `${whole(tuplesOf(op.inputs.length > 0 ? op.inputs : op.outputs))} tuples`),
      svg("text", {x: 9, y: 49}, noteOf(op)),
      svg("rect", {class: "busy", x: 5, y: height - 5, height: 3, width: (width - 10) * busyShare(index)})));
  const size = {width: rows.length * stepX - (stepX - width) + 4, height: Math.max(0, ...places.map(({y}) => y)) + height + 2};
  fill(byId("graph"), size, [...streams, ...nodes]);
}

/** @type {(id: string, series: Object<string, (at: number) => number>) => void} */
const showChart = (id, series) => {
  const [left, right, top, bottom] = [44, 556, 8, 112];
  const shown = samples.map((_, at) => at).slice(1);
  const most = Math.max(1, ...Object.values(series).flatMap((valueAt) => shown.map(valueAt)));
  const end = samples[samples.length - 1].seconds;
  const span = Math.max(30, end - samples[0].seconds);
  /** @type {(at: number, value: number) => string} */
  const point = (at, value) =>
    `${right - ((end - samples[at].seconds) / span) * (right - left)},${bottom - (value / most) * (bottom - top)}`;
  fill(byId(id), {}, [
    svg("path", {class: "grid", d: `M${left} ${top}H${right}M${left} ${bottom}H${right}`}),
    svg("text", {x: left - 6, y: top + 4, "text-anchor": "end"}, brief(most)),
    svg("text", {x: left - 6, y: bottom + 4, "text-anchor": "end"}, "0"),
    svg("text", {x: left, y: bottom + 15}, `${Math.round(span)} s ago`),
    svg("text", {x: right, y: bottom + 15, "text-anchor": "end"}, "now"),
    ...Object.entries(series).map(([name, valueAt]) =>
      svg("polyline", {class: name, points: shown.map((at) => point(at, valueAt(at))).join(" ")})),
  ]);
};

/** @param {Job} job */
function showCheckpoints(job) {
  showChart("cuts", {
    in: (at) => 1000 * Math.max(0, ...samples[at].job.regions.map((region) => region.checkpointSeconds || 0)),
  });
  const lines = job.regions.map(({checkpoints, resets, checkpointAgeSeconds: age}, index) => {
    const size = sum(job.operators.filter((op) => op.region === index).map((op) => op.stateBytes));
    const last = age === null ? "" : `, the last ${age.toFixed(1)} s ago with ${bytes(size)}`;
    return html("p", {}, `Region ${index}: ${whole(checkpoints)} so far${last}; ${whole(resets)} resets`);
  });
  fill(byId("regions"), {}, lines.length > 0 ? lines : [html("p", {class: "faint"}, "The job has no consistent region.")]);
}

/** @param {Job} job */
function showOperators(job) {
  /** @type {(ports: Port[]) => string} */
  const counts = (ports) => (ports.slice(1).some((port) => port.tuples > 0) ? ports : ports.slice(0, 1))
    .map((port) => whole(port.tuples)).join(" + ");
  /** @type {Object<string, (op: Operator, index: number) => string>} */
  const columns = {
    Operator: (op) => op.name,
    In: (op) => counts(op.inputs),
    Out: (op) => counts(op.outputs),
    Markers: (op) => whole(sum((op.inputs.length > 0 ? op.inputs : op.outputs).map((port) => port.markers))),
    Watermark: (op) => op.watermark || "",
    Queue: (op) => (op.queueFill === null ? "" : percent(op.queueFill)),
    Busy: (_, index) => percent(busyShare(index)),
    State: (op) => (op.stateBytes > 0 ? bytes(op.stateBytes) : ""),
    "Metrics and notes": (op) =>
      [...Object.entries(op.metrics).map(([name, value]) => `${name} = ${value}`), op.waiting].filter(Boolean).join("; "),
  };
  fill(byId("operators"), {}, [
    html("tr", {}, ...Object.keys(columns).map((title) => html("th", {}, title))),
    ...job.operators.map((op, index) =>
      html("tr", {}, ...Object.values(columns).map((textOf) => html("td", {}, textOf(op, index))))),
  ]);
}

/** @param {Job} job */
function show(job) {
  // Another job may have taken the port.
  if (samples.length > 0 && JSON.stringify(samples[0].job.streams) !== JSON.stringify(job.streams)) samples.length = 0;
  if (samples.push({seconds: performance.now() / 1000, job}) > samplesMax) samples.shift();
  showHeader(job);
  showWindows(job);
  showGraph(job);
  showChart("rates", {in: (at) => rateOf(totalIn, at), out: (at) => rateOf(totalOut, at)});
  showCheckpoints(job);
  showOperators(job);
  const warnings = job.warnings.map((text) => html("li", {}, text)).reverse();
  fill(byId("warnings"), {}, warnings.length > 0 ? warnings : [html("li", {class: "faint"}, "None.")]);
}

async function poll() {
  /** @type {?Job} */
  const job = await fetch("status.json").then((response) => response.json()).catch(() => null);
  setTimeout(poll, pollMilliseconds);
  if (job) {
    show(job);
  } else {
    fill(byId("phase"), {class: "pill"}, ["no answer"]);
  }
}

poll();
