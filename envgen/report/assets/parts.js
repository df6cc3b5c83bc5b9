// The data, and the pieces that every view is built from. Strings only ever become text nodes.

const report = JSON.parse(document.getElementById("data").textContent);
const { words } = report;
const several = report.packs.length > 1;
let data = report.packs[0]; // the pack in view

// These have names from a pack as keys, and "constructor" must not be found on a prototype.
for (const { rows, tools, quality, summary } of report.packs) {
  const tables = [rows, tools, quality.coverage.rules, quality.coverage.tools, summary?.by_rule ?? {}];
  for (const named of [...tables, ...Object.values(words)]) Object.setPrototypeOf(named, null);
}

const setupOf = (run, pack = data) => pack.runs.find(({ id }) => id === run).setup;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value || value === 0) node.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const h = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function refill(node, ...children) {
  node.replaceChildren();
  return fill(node, {}, children);
}

const numbers = new Intl.NumberFormat("en");
const number = (n) => numbers.format(n);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const plural = (n, noun, many = `${noun}s`) => `${number(n)} ${n === 1 ? noun : many}`;
const sum = (values) => values.reduce((a, b) => a + b, 0);
const most = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const code = (text) => h("code", {}, text);
const note = (...text) => h("p", { class: "note" }, text);
const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);
const card = (title, ...body) => h("section", { class: "card" }, h("h2", {}, title), body);
const grid = (...cards) => h("div", { class: "grid" }, cards);
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const ruleText = (rule) => data.rules.find(([id]) => id === rule)?.[1];
const glossary = (pairs) =>
  h("dl", { class: "glossary" }, pairs.map(([term, text]) => [h("dt", {}, term), h("dd", {}, text)]));

// A tag or a rule, which says what it means when it is pointed at.
const explained = (kind, name) =>
  h("span", { title: kind === "tag" ? words.tags[name] : kind === "rule" && ruleText(name) }, name);

// What may be wider than the window scrolls by itself, and can be scrolled by keyboard.
const scroller = (label, body) =>
  h("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": label }, body);

function tiles(...entries) {
  const tile = ([value, label]) => h("div", {}, h("b", {}, value), h("span", {}, label));
  return h("div", { class: "tiles" }, entries.filter(Boolean).map(tile));
}

function table(heads, rows, kind = "") {
  const head = h("tr", {}, heads.map((text) => h("th", { scope: "col" }, text)));
  const body = rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell))));
  return h("table", { class: kind }, h("thead", {}, head), h("tbody", {}, body));
}

// Where its columns would not fit, each row becomes a block, with the heads beside the cells.
function stacking(heads, rows, kind = "") {
  const node = table(heads, rows, kind);
  for (const row of node.tBodies[0].rows) {
    for (const cell of row.cells) cell.dataset.head = heads[cell.cellIndex];
  }
  return h("div", { class: "stacking" }, node);
}

function meter(share, interval) {
  const span = (kind, from, to) => {
    const node = h("i", { class: kind });
    Object.assign(node.style, { left: `${100 * from}%`, width: `${100 * (to - from)}%` });
    return node;
  };
  const whisker = interval && span("interval", interval.low, interval.high);
  return h("span", { class: "meter", "aria-hidden": "true" }, span("value", 0, share), whisker);
}

function bars(rows) {
  if (!rows.length) return note("None.");
  const cell = (content) => h("div", { role: "cell" }, content);
  const row = (cells) => h("div", { role: "row" }, cells.map(cell));
  return h("div", { class: "bars", role: "table" }, rows.map(row));
}

function countBars(counts, label = (name) => name) {
  const top = most(Object.values(counts)) || 1;
  return bars(Object.entries(counts).map(([name, n]) => [label(name), meter(n / top), number(n)]));
}

function select(label, options, value, onchange) {
  const box = h(
    "select",
    { name: label, onchange: () => onchange(box.value) },
    options.map(([key, text]) => Object.assign(h("option", {}, text), { value: key })),
  );
  box.value = value;
  if (box.selectedIndex < 0) box.selectedIndex = 0;
  return h("label", {}, h("span", {}, label), box);
}

// The body is built on first opening, so that a long transcript costs nothing until then.
function fold(summary, body, attributes = {}) {
  const node = h("details", attributes, h("summary", {}, summary));
  const build = () => fill(node, {}, [body()]);
  if (node.open) build();
  else node.addEventListener("toggle", build, { once: true });
  return node;
}

function pressable(label, act) {
  const onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    act();
  };
  return { role: "button", tabindex: 0, "aria-label": label, onclick: act, onkeydown };
}

const CHARACTER = 7.3; // the width of one, in the pictures' 12px monospace
const widest = (names) => Math.ceil(CHARACTER * most(names.map((name) => name.length)));

function curve([x1, y1], [x2, y2]) {
  const middle = (x1 + x2) / 2;
  return `C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
}

const arrowhead = ([x, y], way) => `M${x} ${y}l${-7 * way} -3.5v7z`;

function picture(label, width, height, ...body) {
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  return scroller(label, svg("svg", size, body));
}
