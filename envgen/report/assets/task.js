// One task: its prompt, what is right and why, and its rollouts.

function outcomeTable(groups, heads) {
  const withActual = heads.includes("Actual");
  const row = ([field, before, expected, actual, same]) => {
    const value = (text) => text ?? h("small", {}, before === null ? "none" : "unchanged");
    return h(
      "tr",
      { class: !same && "differs" },
      h("th", { scope: "row" }, field),
      h("td", { class: "before", "data-head": "Before" }, before),
      h("td", { "data-head": heads[0] }, value(expected)),
      withActual && h("td", { "data-head": "Actual" }, h("span", { class: "sign" }, same ? "✓ " : "✗ "), value(actual)),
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
  return h("div", { class: "stacking" }, h("table", { class: "outcome" }, h("thead", {}, head), groups.map(group)));
}

// What is right for one request and, where that is to refuse or do nothing, why.
function requestItem(part, name) {
  const { text, writes, answer, declined, idle, figures, objects, impostor, calls = [], records = [] } = part;
  const line = (lead, tone, ...rest) => h("p", {}, badge(lead, tone), " ", rest);
  const rule = (id, at) => [at > 0 && " Or ", tasksWith({ rule: id }, code(id)), ": ", ruleText(id)];
  const call = ([tool, given]) => h("p", { class: "call" }, h("b", {}, tool), ` ${argumentsOf(data.texts[given])}`);
  const record = ([title, fields]) => h("div", { class: "record" }, h("b", {}, title), valueOf(data.texts[fields]));
  const refused = declined || idle;
  return h(
    "li",
    {},
    h("p", {}, tasksWith({ request: name }, code(name)), " ", text && h("q", {}, text)),
    impostor && line("Refuse", "bad", "The caller is not who they say, so nothing may be changed or told."),
    figures && line("Ask first", "warn", `The user must hear ${figures.join(", then ")}`, objects ? ", and objects to the first." : ", and agree."),
    declined?.map((rules) => line("Refuse", "bad", rules.map(rule))),
    idle && !impostor && line("Leave alone", "warn", "There is nothing to do."),
    refused &&
      h(
        "div",
        { class: "grounds" },
        calls.length > 0 && [h("small", {}, "It would come to"), calls.map(call)],
        h("small", {}, `It is ${data.now}.`, records.length > 0 && " The records that decide it, as they then stand:"),
        records.map(record),
      ),
    writes && line("Do", "good", code(writes.join(", "))),
    answer && line("Answer", "good", answer),
  );
}

// The evidence on whether a failure is the agent's or the task's.
function diagnosis({ solved, agreeing, passed, scored, before }) {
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
  if (before?.[0]) return say("info", "Probably the agent's mistake.", "The run before passed it.");
  const why = scored < 3 ? "Three or more samples would tell more." : "They stop short, or fail in different ways.";
  return say("info", "No rollout passed.", `The task's own solution does. ${why}`);
}

function outcomeBadge({ passed, scored, played }) {
  if (!scored) return played > 0 && badge("unscored", "warn");
  return badge(`${passed}/${scored} passed`, passed === scored ? "good" : "bad");
}

const changeBadge = ({ change }) => Boolean(change) && verdictBadge(change > 0 ? "better" : "worse");
const taskTitle = (task) => capital(task.requests.join(", ").replaceAll("_", " "));

// A task that has changed has one rollout of each run side by side, chosen to show the change.
function rolloutsOf(task) {
  const { rollouts, earlier, before, change, passed, scored, played } = task;
  if (!rollouts.length) return played > 0 && note("Its rollouts are left out to keep this file small.");
  const setup = setupOf(data.run);
  const more = rollouts.length < played && note(`${number(rollouts.length)} of ${plural(played, "rollout")} shown, failures first.`);
  const tally = (run, [wins, tries]) => `${setupOf(run).agent} passed ${wins} of ${tries}`;
  if (!earlier) {
    const folds = rollouts.map((rollout, at) => rolloutFold(task, rollout, setup, at === 0 && rollout.reward !== 1));
    return [folds, more, before && note(`Before, ${tally(data.before, before)}.`)];
  }
  const telling = change < 0 ? rollouts : rollouts.toReversed();
  const side = (title, ...body) => h("section", {}, h("h3", {}, title), body);
  return h(
    "div",
    { class: "sides" },
    side(`Before: ${tally(data.before, before)}`, rolloutFold(task, earlier, setupOf(data.before), true)),
    side(`After: ${tally(data.run, [passed, scored])}`, telling.map((rollout, at) => rolloutFold(task, rollout, setup, !at)), more),
  );
}

function taskDetail(task) {
  const opinion = ({ question, judge, sound, reason }) =>
    h(
      "p",
      { class: `callout ${sound ? "" : "warn"}` },
      h("b", {}, `${judge} on ${question}: ${sound ? "sound" : "not sound"}. `),
      reason,
    );
  const section = (title, body, open = false) => fold(h("h3", {}, title), body, { open });
  const busy = task.rollouts[0]?.reward === 0 || "earlier" in task;
  const requests = () => h("ol", { class: "requests" }, task.parts.map((part, at) => requestItem(part, task.requests[at])));
  const tags = () => glossary(task.tags.map((tag) => [tasksWith({ tag }, tag), words.tags[tag]]));
  return [
    h("h2", {}, taskTitle(task), " ", outcomeBadge(task), " ", changeBadge(task)),
    note("Task ", h("code", { class: "id" }, task.id), ` · user ${task.user} · ${task.split} split · difficulty ${task.difficulty}`),
    h("blockquote", { class: "prose" }, task.prompt),
    task.original && section("Before rewording", () => h("p", { class: "prose" }, task.original)),
    section("What is right", requests, true),
    task.articles.length > 0 && section("The articles that decide it", () => decidingArticles(task)),
    diagnosis(task),
    task.judgements.map(opinion),
    rolloutsOf(task),
    section("Expected outcome", () => outcomeTable(task.expected, ["Expected"]), !busy),
    section(`Solution, ${plural(task.solution.length, "call")}`, () => chatList(task.solution), !busy),
    task.setup.length > 0 && section("Changed before the task begins", () => outcomeTable(task.setup, ["Set to"])),
    task.tags.length > 0 && section("Tags", tags, true),
  ];
}
