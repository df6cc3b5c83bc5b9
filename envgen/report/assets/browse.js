// The list of tasks, with its search and filters. Their state is in the address.

const PAGE = 100;
const NARROW = matchMedia("(max-width: 800px)");
const FACETS = {
  outcome: (task) => [
    task.passed < task.scored && "failed",
    task.scored && !task.passed && "never passed",
    task.agreeing && "suspect",
    task.scored && task.passed === task.scored && "always passed",
    task.played > task.scored && "unscored",
    data.summary && !task.played && "not played",
    task.change && "changed",
    task.change && (task.change > 0 ? "got better" : "got worse"),
  ],
  request: (task) => task.requests,
  rule: (task) => task.rules,
  tag: (task) => task.tags,
  tool: (task) => task.solution.map((call) => call.tool),
  split: (task) => [task.split],
};

function haystack(task) {
  const calls = task.solution.map((call) => [call.tool, data.texts[call.arguments]]);
  const expected = task.expected.map(([title, lines]) => [title, lines.map((l) => l.slice(0, 3))]);
  const reasons = task.rollouts.map((rollout) => [rollout.reasons, rollout.error]);
  const parts = [task.id, task.user, task.prompt, task.requests, task.tags, calls, expected, reasons];
  return parts.flat(Infinity).join("\n").toLowerCase();
}

function matching(state) {
  const words = state.q.toLowerCase().split(/\s+/).filter(Boolean);
  const facets = Object.entries(FACETS).filter(([name]) => state[name]);
  return data.tasks.filter(
    (task) =>
      facets.every(([name, values]) => values(task).includes(state[name])) &&
      words.every((word) => (task.haystack ??= haystack(task)).includes(word)),
  );
}

function sampleNote() {
  const shown = data.tasks.length;
  const rollouts = sum(data.tasks.map((task) => task.rollouts.length));
  const played = data.tasks.filter((task) => task.played).length;
  const parts = [];
  if (shown < data.total) {
    const kinds = [
      data.failing > shown
        ? `those with the lowest pass rates, of ${number(data.failing)} with a failure`
        : data.failing && `all ${number(data.failing)} with a failure`,
      played > data.failing && `${plural(played - data.failing, "other")} with rollouts`,
      shown > played && `${number(shown - played)} taken at even steps through the pack`,
    ];
    const which = kinds.filter(Boolean).join(", ");
    parts.push(`This is a sample: ${number(shown)} of ${number(data.total)} tasks (${which}).`);
  }
  if (data.summary && rollouts < data.summary.rollouts) {
    parts.push(`${number(rollouts)} of ${number(data.summary.rollouts)} rollouts are here, failures first.`);
  }
  return parts.length > 0 && h("p", { class: "callout info" }, parts.join(" "), " The other views count all.");
}

function facetSelect(name, state, update) {
  const values = new Set([state[name], ...data.tasks.flatMap(FACETS[name])].filter(Boolean));
  const options = [["", "any"], ...[...values].sort().map((value) => [value, value])];
  return values.size > 0 && select(name, options, state[name], (value) => update({ [name]: value }));
}

function tasksView(query) {
  const state = Object.fromEntries(
    ["q", "task", ...Object.keys(FACETS)].map((name) => [name, query.get(name) ?? ""]),
  );
  const list = h("ul", { class: "list", "aria-label": "Tasks", onkeydown });
  const detail = h("article", { class: "card detail", tabindex: -1, "aria-label": "The chosen task" });
  const count = h("p", { class: "note", role: "status" });
  let found = [];
  let at = 0;

  function item(task, index) {
    const onclick = () => {
      choose(index);
      remember("tasks", state);
      detail.focus({ preventScroll: true });
      showTop(NARROW.matches);
    };
    const top = h("span", {}, outcomeBadge(task), changeBadge(task), task.agreeing > 0 && badge("suspect", "warn"));
    const body = [fill(top, {}, [taskTitle(task)]), h("small", {}, task.gist)];
    return h("li", {}, h("button", { type: "button", tabindex: -1, onclick }, body));
  }

  function extend(length) {
    const from = list.children.length;
    fill(list, {}, found.slice(from, length).map((task, offset) => item(task, from + offset)));
  }

  // The list is one stop for Tab, and the arrow keys move within it.
  function choose(index) {
    const before = list.children[at]?.firstChild;
    before?.removeAttribute("aria-current");
    before?.setAttribute("tabindex", -1);
    extend(index + PAGE);
    const button = list.children[(at = index)]?.firstChild;
    if (button) fill(button, { "aria-current": "true", tabindex: 0 }, []);
    refill(detail, button ? taskDetail(found[at]) : note("No task matches."));
    state.task = found[at]?.id;
    return button;
  }

  function showTop(always) {
    if (always || detail.getBoundingClientRect().top < 0) detail.scrollIntoView();
  }

  function onkeydown(event) {
    const moves = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: found.length - 1 };
    if (!found[moves[event.key]]) return;
    event.preventDefault();
    const button = choose(moves[event.key]);
    remember("tasks", state, true);
    showTop(false);
    button.focus();
  }

  function update(change) {
    const typing = "q" in change && Boolean(state.q);
    Object.assign(state, change);
    draw();
    remember("tasks", state, typing);
  }

  // A link is to the task that it names, and never to another in its place.
  function follow(id) {
    const task = data.tasks.find((other) => other.id === id);
    if (task && !matching(state).includes(task)) for (const name of ["q", ...Object.keys(FACETS)]) state[name] = "";
    draw();
    if (!id || task) return;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const sample = data.tasks.length < data.total ? "It holds only a sample of the pack." : "It may be of another pack.";
    refill(detail, absent("task", id, sample));
  }

  function draw() {
    found = matching(state);
    list.replaceChildren();
    count.textContent = `${number(found.length)} of ${plural(data.tasks.length, "task")}`;
    count.append(data.failing ? ", failures first" : "");
    const button = choose(Math.max(0, found.findIndex((task) => task.id === state.task)));
    requestAnimationFrame(() => (list.scrollTop = at && button ? button.offsetTop : 0));
  }

  list.addEventListener("scroll", () => {
    if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) extend(list.children.length + PAGE);
  });
  detail.addEventListener("keydown", (event) => {
    if (event.key === "Escape") list.children[at]?.firstChild.focus();
  });
  const asked = state.task;
  follow(asked);
  if (asked && NARROW.matches) requestAnimationFrame(() => showTop(true));
  const search = h("input", {
    type: "search",
    value: state.q,
    placeholder: "Prompt, id, call or reason",
    "aria-keyshortcuts": "/",
    oninput: () => update({ q: search.value }),
  });
  const facets = () => h("div", {}, Object.keys(FACETS).map((name) => facetSelect(name, state, update)));
  const open = !NARROW.matches || Object.keys(FACETS).some((name) => state[name]);
  return [
    sampleNote(),
    h(
      "div",
      { class: "filters", role: "search" },
      h("label", { class: "wide" }, h("span", {}, "Search ( / )"), search),
      fold("Filters", facets, { open }),
    ),
    h("div", { class: "browser" }, h("div", { class: "side" }, count, list), detail),
  ];
}
