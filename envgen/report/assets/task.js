// One task: its prompt, what it expects, and how each rollout compares.

function outcomeTable(groups, heads) {
  const withActual = heads.includes("Actual");
  const row = ([field, before, expected, actual, same]) => {
    const value = (text) => text ?? h("small", {}, before === null ? "none" : "unchanged");
    return h(
      "tr",
      { class: !same && "differs" },
      h("th", { scope: "row" }, field),
      h("td", { class: "before" }, before),
      h("td", {}, value(expected)),
      withActual && h("td", {}, h("span", { class: "sign" }, same ? "✓ " : "✗ "), value(actual)),
    );
  };
  const group = ([title, lines]) =>
    h(
      "tbody",
      {},
      h("tr", {}, h("th", { scope: "rowgroup", colspan: heads.length + 2 }, title)),
      lines.map(row),
    );
  const head = h("tr", {}, ["Field", "Before", ...heads].map((t) => h("th", { scope: "col" }, t)));
  return h("table", { class: "outcome" }, h("thead", {}, head), groups.map(group));
}

function callEntry({ tool, arguments: given, result, departs }) {
  const text = data.texts[result];
  const failed = text?.startsWith("Error: ");
  const line = [
    h("b", {}, tool),
    ` ${data.texts[given]} `,
    departs && badge("differs from the solution", "warn"),
    failed && badge("error", "bad"),
  ];
  if (text === undefined) return h("li", { class: "call plain" }, line);
  return h("li", { class: "call" }, fold(line, () => h("pre", {}, text), { open: failed }));
}

function chatList(entries) {
  const item = (entry) => {
    if ("tool" in entry) return callEntry(entry);
    const { role } = entry;
    const text = () => h("p", { class: "prose" }, data.texts[entry.text] || h("small", {}, "no text"));
    if (role === "system" || role === "reasoning") return h("li", {}, fold(h("small", {}, role), text));
    const who = role === "assistant" ? "agent" : role;
    return h("li", { class: role === "user" ? "said user" : "said" }, h("small", {}, who), text());
  };
  return h("ol", { class: "chat" }, entries.map(item));
}

function rolloutFold(rollout, at) {
  const { reward, reasons, progress, stop, chat } = rollout;
  const verdict =
    reward === null ? badge("unscored", "warn") : reward ? badge("passed", "good") : badge("failed", "bad");
  const about = progress === null ? stop : `${stop}, progress ${Math.round(100 * progress)}%`;
  const body = () => [
    rollout.error && h("p", { class: "callout warn" }, rollout.error),
    rollout.regraded &&
      h("p", { class: "callout warn" }, "Replayed now, it gets another reward than the stored one."),
    reasons.length > 0 && h("ul", { class: "reasons" }, reasons.map((text) => h("li", {}, text))),
    outcomeTable(rollout.outcome, ["Expected", "Actual"]),
    h("h4", {}, "Transcript"),
    chat ? chatList(chat) : note("Left out to keep this file small. It is in runs.sqlite."),
  ];
  const summary = [verdict, ` Sample ${rollout.sample} `, h("small", {}, about)];
  return fold(summary, body, { class: "rollout", open: at === 0 && reward !== 1 });
}

// The evidence on whether a failure is the agent's or the task's.
function diagnosis({ solved, agreeing, passed, scored }) {
  if (solved === null) return null;
  const say = (tone, lead, text) => h("p", { class: `callout ${tone}` }, h("b", {}, lead), " ", text);
  if (!solved) return say("bad", "Broken task.", "Its own solution fails. Run envgen verify.");
  if (agreeing) {
    const text = `${agreeing} of ${scored} rollouts reach the same wrong outcome.`;
    return say("warn", "Suspect.", `${text} Check that the prompt and policy lead to the expected one.`);
  }
  if (passed) {
    return say("info", "Probably the agent's mistake.", `${passed} of ${scored} rollouts passed.`);
  }
  const why = scored < 3 ? "Three or more samples would tell more." : "They stop short, or fail in different ways.";
  return say("info", "No rollout passed.", `The task's own solution does. ${why}`);
}

function outcomeBadge({ passed, scored, played }) {
  if (!scored) return played > 0 && badge("unscored", "warn");
  return badge(`${passed}/${scored} passed`, passed === scored ? "good" : "bad");
}

function taskDetail(task) {
  const { rollouts, played } = task;
  const opinion = ({ question, judge, sound, reason }) =>
    h(
      "p",
      { class: `callout ${sound ? "" : "warn"}` },
      h("b", {}, `${judge} on ${question}: ${sound ? "sound" : "not sound"}. `),
      reason,
    );
  const section = (title, body, open = false) => fold(h("h3", {}, title), body, { open });
  const failing = rollouts.length > 0 && rollouts[0].reward !== 1;
  return [
    h("h2", {}, code(task.id), " ", outcomeBadge(task)),
    note(`${task.user} · ${task.split} · difficulty ${task.difficulty} · ${task.tags.join(", ")}`),
    h("blockquote", { class: "prose" }, task.prompt),
    task.original && section("Before rewording", () => h("p", { class: "prose" }, task.original)),
    diagnosis(task),
    task.judgements.map(opinion),
    rollouts.map(rolloutFold),
    rollouts.length < played &&
      note(`${number(rollouts.length)} of ${plural(played, "rollout")} shown, failures first.`),
    section("Expected outcome", () => outcomeTable(task.expected, ["Expected"]), !failing),
    section(`Solution, ${plural(task.solution.length, "call")}`, () => chatList(task.solution), !failing),
    task.setup.length > 0 && section("Setup", () => outcomeTable(task.setup, ["Set to"])),
  ];
}
