// The views that are figures: pass rates, the policy, the mix and the audit.

const spelledRate = (rate) => [
  h("b", {}, percent(rate.rate)),
  " ",
  h("small", {}, `${percent(rate.low)} to ${percent(rate.high)}`),
];

function rateBars(rates, label, weakestFirst = true) {
  const rows = Object.entries(rates);
  if (weakestFirst) rows.sort((a, b) => a[1].rate - b[1].rate);
  const value = (rate) => [percent(rate.rate), h("small", {}, ` of ${number(rate.tasks)}`)];
  return bars(rows.map(([name, rate]) => [label(name), meter(rate.rate, rate), value(rate)]));
}

function spelledSetup(setup) {
  const parts = [
    setup.spoken ? "spoken" : setup.user === "none" ? "one message" : `${setup.user} user`,
    setup.noise && `noise ${setup.noise}`,
    setup.search && "tool search",
    setup.handbook && "handbook",
    setup.hint && `hint level ${setup.hint}`,
    setup.temperature !== null && `temperature ${setup.temperature}`,
    `seed ${setup.seed}`,
  ];
  return parts.filter(Boolean).join(", ");
}

function ratesView() {
  const { summary } = data;
  const runs = data.runs.map((run) => [
    [run.id, " ", run.id === data.run && badge("shown", "info"), run.id === data.before && badge("before")],
    [run.setup.agent, h("br"), h("small", {}, spelledSetup(run.setup))],
    number(run.rollouts),
    run.rate ? spelledRate(run.rate) : "none scored",
  ]);
  const runsCard = card(
    "Runs",
    stacking(["Run", "Agent", "Rollouts", "Pass rate"], runs),
    runs.length > 1 && note("To see others: ", code("envgen report PACK --run N --before M")),
  );
  if (!summary) return runsCard;
  const tries = Object.entries(summary["pass@k"]).map(([k, rate]) => [
    k,
    spelledRate(rate),
    spelledRate(summary["pass^k"][k]),
  ]);
  const suspects = data.tasks.filter((task) => task.agreeing).length;
  const scored = summary.scored > 0;
  return [
    tiles(
      scored && [percent(summary.pass_rate), "pass rate"],
      scored && [percent(summary.progress), "mean progress"],
      [number(summary.scored), `of ${plural(summary.rollouts, "rollout")} scored`],
      [number(data.failing), tasksWith({ outcome: "failed" }, `task${data.failing === 1 ? "" : "s"} with a failure`)],
      [number(suspects), tasksWith({ outcome: "suspect" }, `suspect${suspects === 1 ? "" : "s"} among the tasks shown`)],
      summary.tokens.prompt && [number(sum(Object.values(summary.tokens))), "tokens"],
    ),
    note(`${setupOf(data.run).agent}, ${spelledSetup(setupOf(data.run))}. `, "Rates cover the whole run. Lines and ranges are 95% intervals; counts are of tasks."),
    grid(
      card("By request", rateBars(summary.by_request, (request) => tasksWith({ request }, request))),
      card("By rule to decline under", rateBars(summary.by_rule, (rule) => tasksWith({ rule }, explained("rule", rule)))),
      card("By tag", rateBars(summary.by_tag, (tag) => tasksWith({ tag }, explained("tag", tag)))),
      card("By difficulty", rateBars(summary.by_difficulty, (range) => range, false)),
      scored && card("Several tries", stacking(["k", "Any passes (pass@k)", "All pass (pass^k)"], tries)),
      card(
        "Why rollouts stopped",
        countBars(summary.stops, (stop) => words.stops[stop] ?? stop),
        Object.entries(summary.errors).map(([text, n]) => note(`${number(n)} unscored: ${text}`)),
      ),
      runsCard,
    ),
  ];
}

function policyView() {
  const { coverage } = data.quality;
  const top = most(Object.values(coverage.rules).map((rule) => rule.broken)) || 1;
  const rows = data.rules.map(([rule, text]) => {
    const { kind, checked, broken, only_reason } = coverage.rules[rule] ?? { kind: "guidance" };
    const name = broken ? tasksWith({ rule }, code(rule)) : code(rule);
    const about = [name, " ", badge(kind), h("p", {}, text)];
    const rate = data.summary?.by_rule[rule];
    const counts =
      kind === "guidance"
        ? ["", "", ""]
        : [
            number(checked),
            broken ? [number(broken), meter(broken / top)] : badge("never", "warn"),
            number(only_reason),
          ];
    return [about, ...counts, ...(data.summary ? [rate ? percent(rate.rate) : ""] : [])];
  });
  const heads = ["Rule", "Checked", "Broken", "Only reason", ...(data.summary ? ["Pass rate"] : [])];
  return card(
    "Policy",
    h("p", { class: "prose" }, data.description),
    note(`The time is ${data.now}.`),
    rows.length ? stacking(heads, rows, "rules") : note("There are no rules."),
    note(
      "Counts are of tasks in which the rule is checked, is broken by a request, and is the only " +
        "reason for a refusal. A tool stops a call that breaks an enforced rule; an unenforced " +
        "one is left to the agent; guidance is never checked by a tool.",
    ),
  );
}

function columns(counts, label) {
  const keys = Object.keys(counts).map(Number);
  const [low, high, top] = [Math.min(...keys), most(keys), most(Object.values(counts)) || 1];
  const step = 400 / (high - low + 1);
  const marks = keys.map((key) => {
    const [x, height] = [step * (key - low), (100 * counts[key]) / top];
    const text = (y, value) => svg("text", { x: x + step / 2, y, class: "tick" }, value);
    const size = { x: x + step * 0.1, y: 116 - height, width: step * 0.8, height };
    return [
      svg("rect", { ...size, class: "column" }, svg("title", {}, `${key}: ${number(counts[key])}`)),
      (step > 18 || key % 5 === 0) && text(131, key),
      (step > 44 || counts[key] === top) && text(112 - height, number(counts[key])),
    ];
  });
  const spoken = `${label}. ${keys.map((key) => `${key}: ${counts[key]}`).join(", ")}`;
  return svg("svg", { viewBox: "-10 0 420 136", role: "img", "aria-label": spoken }, marks);
}

function mixView() {
  const { mix, splits } = data.quality;
  const deciles = mix.difficulty_deciles;
  const chart = (title, counts) => card(title, columns(counts, title));
  const ranked = Object.fromEntries(Object.entries(mix.requests).sort((a, b) => b[1] - a[1]));
  return [
    tiles(
      ...Object.entries(splits).map(([split, n]) => [number(n), tasksWith({ split }, split)]),
      [percent(mix.declined_share), "of requests are declined"],
      [percent(mix.interacting_share), "of longer tasks have an interaction"],
      [number(mix.tool_sequences), "distinct tool sequences"],
    ),
    grid(
      card("Requests", countBars(ranked, (request) => tasksWith({ request }, request))),
      card("Tags", countBars(mix.tags, (tag) => [tasksWith({ tag }, tag), h("br"), h("small", {}, words.tags[tag])])),
      chart("Tasks by number of requests", mix.lengths),
      chart("Tasks by calls in the solution", mix.calls),
      card("Mentions by depth", countBars(mix.mention_depths)),
      card(
        "Difficulty by percentile",
        countBars(Object.fromEntries(deciles.map((score, at) => [`${10 * at}%`, score]))),
      ),
    ),
  ];
}

function auditView() {
  const { audit, coverage, mix, shortfall, wanted, warnings, filter, ...quality } = data.quality;
  const edges = Object.values(coverage.edges);
  const tools = Object.values(coverage.tools);
  const alerts = [
    shortfall && `There are fewer tasks than the ${number(wanted)} wanted, as ${shortfall}.`,
    !mix.caps_held && "The recipe's caps were lifted, since too few tasks met them.",
    ...warnings,
  ];
  const variants = Object.entries({ ...audit.misgraded, ...audit.variants }).map(([name]) => [
    name,
    number(audit.variants[name] ?? 0),
    audit.misgraded[name] ? badge(number(audit.misgraded[name]), "bad") : "0",
  ]);
  const causes = (counts) => Object.entries(counts).map(([cause, n]) => [cause, number(n)]);
  const tally = (counts, unit) =>
    causes(counts).length ? table(["Cause", unit], causes(counts), "counts") : note("None.");
  return [
    tiles(
      [number(sum(Object.values(audit.variants))), "audit episodes played"],
      [number(sum(Object.values(audit.misgraded))), "tasks dropped as misgraded"],
      [`${tools.filter(Boolean).length} of ${tools.length}`, "tools in solutions"],
      [`${sum(edges.map((e) => e.used))} of ${sum(edges.map((e) => e.of))}`, "graph edges used"],
    ),
    alerts.filter(Boolean).map((text) => h("p", { class: "callout warn" }, text)),
    grid(
      card(
        "Right and wrong variants played",
        note("Each must get the reward that it was made to get, or its task is dropped."),
        table(["Variant", "Played", "Misgraded"], variants, "counts"),
      ),
      shortcutsCard(),
      card("Tasks that use each tool", countBars(coverage.tools, (tool) => tasksWith({ tool }, tool))),
      card("Discarded draws", tally(quality.discarded_draws, "Draws")),
      card("Dropped tasks", tally(quality.dropped_tasks, "Tasks")),
      filter && card("Dropped by the filter", tally(filter.dropped, "Tasks")),
    ),
  ];
}
