// The address holds the view, the pack and every choice, so that links and Back work.

function address(view, state = {}) {
  const all = { pack: several && view !== "packs" && data.label, ...state };
  const query = String(new URLSearchParams(Object.entries(all).filter(([, value]) => value)));
  return `#${view}${query && "?"}${query}`;
}

const link = (view, state, ...text) => h("a", { href: address(view, state) }, text);
const tasksWith = (filter, text) => link("tasks", filter, text);

// A choice is a step in the history. Typing and arrow keys only amend the last step.
function remember(view, state, amend = false) {
  const next = address(view, state);
  if (next !== location.hash) history[amend ? "replaceState" : "pushState"](null, "", next);
}

const absent = (kind, name, more = "") =>
  h("p", { class: "callout warn", role: "alert" }, `This report has no ${kind} "${name}". ${more}`);
