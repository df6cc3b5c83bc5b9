// JSON, laid out for reading. A number keeps its spelling, so 705.00 is not shown as 705.

const MAX_COLUMNS = 7;

function parsed(text) {
  const spelled = (_, value, context) =>
    typeof value === "number" ? (context?.source ?? value) : value;
  try {
    return JSON.parse(text, spelled);
  } catch {
    return undefined;
  }
}

const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isPlain = (value) => typeof value !== "object" || value === null || !Object.keys(value).length;

function inline(value, depth = 0) {
  if (typeof value === "string") return value || '""';
  if (isPlain(value)) return value === null || typeof value !== "object" ? String(value) : "none";
  if (depth > 8) return "…";
  const inner = (item) => (isPlain(item) ? inline(item) : `(${inline(item, depth + 1)})`);
  if (Array.isArray(value)) return value.map(inner).join(", ");
  return Object.entries(value).map(([key, item]) => `${key}: ${inner(item)}`).join(", ");
}

function laidOut(value, depth = 0) {
  const flat = (item) => isPlain(item) || (Array.isArray(item) && item.every(isPlain));
  if (flat(value) || depth > 4) return h("span", { class: "prose" }, inline(value));
  if (isRecord(value)) {
    const pair = ([key, item]) =>
      h("div", { class: !flat(item) && "nested" }, h("dt", {}, key), h("dd", {}, laidOut(item, depth + 1)));
    return h("dl", { class: "fields" }, Object.entries(value).map(pair));
  }
  const keys = value.every(isRecord) ? [...new Set(value.flatMap(Object.keys))] : [];
  if (keys.length && keys.length <= MAX_COLUMNS && value.flatMap(Object.values).every(flat)) {
    const cell = (row, key) => (Object.hasOwn(row, key) ? inline(row[key]) : "");
    return stacking(keys, value.map((row) => keys.map((key) => cell(row, key))));
  }
  return h("ul", { class: "items" }, value.map((item) => h("li", {}, laidOut(item, depth + 1))));
}

// What is not whole JSON, such as an error or a result that was cut, stays as it is.
function valueOf(text) {
  const value = parsed(text);
  return value === undefined ? h("pre", {}, text) : laidOut(value);
}

function argumentsOf(text) {
  const value = parsed(text);
  if (!isRecord(value)) return text;
  return isPlain(value) ? "" : inline(value);
}
