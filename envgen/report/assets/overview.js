// Where a newcomer lands: what a pack is, how an agent did on it, and all the packs together.

function playedLine(pack) {
  const { summary, total } = pack;
  if (!summary?.scored) return null;
  const which = summary.tasks < total ? ` scored, of ${number(total)}` : "";
  const { agent } = setupOf(pack.run, pack);
  return `${agent} passes ${percent(summary.pass_rate)} on ${plural(summary.tasks, "task")}${which}`;
}

function shortcutsCard() {
  const { shortcuts, blind_agent_score } = data.quality;
  const row = (name, about, rate, interval) => [
    [h("b", {}, name), h("br"), h("small", {}, about)],
    meter(rate, interval),
    percent(rate),
  ];
  const rows = Object.entries(shortcuts ?? { blind: blind_agent_score }).map(([name, rate]) =>
    row(name, words.shortcuts[name], rate),
  );
  const own = data.summary?.["pass@k"][1];
  if (own) rows.push(row(setupOf(data.run).agent, `This run, on ${plural(own.tasks, "task")}.`, own.rate, own));
  return card(
    "What shortcuts score",
    note(
      "Scripted agents that each leave out a skill, on every task as one message. Read a pass " +
        "rate against these.",
    ),
    h("div", { class: "shortcuts" }, bars(rows)),
  );
}

function overviewView() {
  const { summary, comparison, ontology, graph, rules, total } = data;
  const next = [
    data.failing > 0 && [tasksWith({ outcome: "failed" }, "Read the failures"), ", each with its cause."],
    comparison && [link("compare", {}, "Compare the runs"), `. ${comparisonLine(comparison)}`],
    summary && [link("rates", {}, "See the pass rates"), " by request, rule and tag."],
    [tasksWith({}, "Browse the tasks"), ", each with what is right and why."],
    !summary && ["No agent has played this pack here. ", code("envgen rollout"), " adds one."],
  ];
  const terms = [
    ["Task", "What one user wants: one or more requests, and the outcome that is right."],
    ["Request", "One thing to do, answer, refuse under a rule, or leave alone."],
    ["Rollout", "One attempt by an agent. It passes only if every check does."],
    ["Run", "All the rollouts of one agent under the same conditions."],
    ["Progress", "The share of a task's requests that a rollout got right."],
  ];
  return [
    tiles(
      summary?.scored && [percent(summary.pass_rate), `pass rate of ${setupOf(data.run).agent}`],
      summary && [number(summary.tasks), `of ${plural(total, "task")} scored`],
      !summary && [number(total), tasksWith({}, "tasks")],
      [number(graph.tools.length), link("tools", {}, "tools")],
      [number(rules.length), link("policy", {}, "rules")],
      [number(ontology.entities.length), link("ontology", {}, "kinds of record")],
    ),
    grid(
      card("The service", h("p", {}, data.description), note(`In every task it is ${data.now}.`)),
      card("Where to go", next.filter(Boolean).map((line) => h("p", {}, line))),
      shortcutsCard(),
      card("Terms", glossary(terms)),
    ),
  ];
}

function packsView() {
  const { summary, comparison, setup } = report;
  const rows = report.packs.map((pack) => {
    const to = (view, state, text) => link(view, { pack: pack.label, ...state }, text);
    const rate = pack.summary?.["pass@k"][1];
    const careless = pack.quality.shortcuts?.careless;
    return [
      to("overview", {}, pack.label),
      rate ? `${number(rate.tasks)} of ${number(pack.total)}` : `0 of ${number(pack.total)}`,
      rate ? setupOf(pack.run, pack).agent : "",
      rate ? [spelledRate(rate), meter(rate.rate, rate)] : "not played",
      careless === undefined ? "" : percent(careless),
      pack.failing ? to("tasks", { outcome: "failed" }, plural(pack.failing, "task")) : "",
    ];
  });
  const heads = ["Pack", "Tasks scored", "Agent", "Pass rate", "Careless shortcut", "Failures"];
  const played = summary?.scored && Object.keys(summary.by_pack).length;
  return [
    tiles(
      [number(report.packs.length), "packs"],
      [number(sum(report.packs.map((pack) => pack.total))), "tasks"],
      played && [
        percent(summary.pass_rate),
        `pass rate of ${setup.agent} on ${plural(summary.tasks, "task")} in ${plural(played, "pack")}`,
      ],
    ),
    card("Packs", note("Choose one for its tasks, tools and rules."), stacking(heads, rows)),
    comparison && comparisonCards(comparison, true),
  ];
}
