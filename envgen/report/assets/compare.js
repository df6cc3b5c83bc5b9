// Two runs on the tasks that both have scored.

const FIRST_ROWS = 12;
const points = (share) => `${share < 0 ? "−" : "+"}${Math.abs(100 * share).toFixed(1)}`;
const verdictBadge = (verdict) => verdict && badge(verdict, verdict === "better" ? "good" : "bad");

function comparisonLine({ runs, tasks, better, worse }) {
  const moved = `${number(better)} got better and ${number(worse)} worse`;
  return `From ${runs.before.agent} to ${runs.after.agent}, of ${plural(tasks, "task")} ${moved}.`;
}

// Over several packs a request or a rule is named PACK/NAME, and a tag belongs to no one pack.
function groupLink(kind, name, pooled) {
  if (kind === "pack") return link("compare", { pack: name }, name);
  if (!pooled) return tasksWith({ [kind]: name, outcome: "changed" }, explained(kind, name));
  if (kind === "tag") return explained(kind, name);
  const at = name.lastIndexOf("/");
  return tasksWith({ pack: name.slice(0, at), [kind]: name.slice(at + 1), outcome: "changed" }, name);
}

function comparisonCards(comparison, pooled = false) {
  const { runs, causes, unpaired, verdict } = comparison;
  const change = (row) => [
    h("b", {}, points(row.change)),
    " ",
    verdictBadge(row.verdict),
    " ",
    h("small", {}, `${points(row.low)} to ${points(row.high)}`),
  ];
  const evidence = (row) => Math.abs(row.change) * Math.sqrt(row.tasks);
  const byKind = (kind) => {
    const rows = Object.entries(comparison[`by_${kind}`])
      .sort((a, b) => !a[1].verdict - !b[1].verdict || evidence(b[1]) - evidence(a[1]))
      .map(([name, row]) => [
        groupLink(kind, name, pooled),
        `${percent(row.before)} → ${percent(row.after)}`,
        change(row),
        [`${number(row.better)} better, ${number(row.worse)} worse `, h("small", {}, `of ${number(row.tasks)}`)],
      ]);
    const heads = [capital(kind), "Pass rate", "Change", "Tasks"];
    const some = (part) => stacking(heads, part, `changes by-${kind}`);
    const rest = rows.slice(FIRST_ROWS);
    const more = rest.length > 0 && fold(h("small", {}, `${number(rest.length)} more`), () => some(rest));
    return rows.length > 0 && card(`Change by ${kind}`, some(rows.slice(0, FIRST_ROWS)), more);
  };
  const count = (way) => {
    const label = `tasks got ${way}`;
    return [number(comparison[way]), pooled ? label : tasksWith({ outcome: `got ${way}` }, label)];
  };
  const named = causes.map((cause, at) => [
    at ? ", the " : "What stands out: the ",
    `${cause.kind} `,
    groupLink(cause.kind, cause.name, pooled),
    ` (${points(cause.change)} points)`,
  ]);
  const left = unpaired.before + unpaired.after;
  return [
    tiles(
      [percent(comparison.before), `before: ${runs.before.agent}`],
      [percent(comparison.after), `after: ${runs.after.agent}`],
      [points(comparison.change), `points (${points(comparison.low)} to ${points(comparison.high)})`],
      count("better"),
      count("worse"),
    ),
    h(
      "p",
      { class: "callout info verdict" },
      h("b", {}, verdict ? `${capital(verdict)} overall. ` : "No overall change beyond chance. "),
      causes.length ? [named, "."] : "No request, rule or tag stands out.",
    ),
    comparison.conditions_differ.length > 0 &&
      h(
        "p",
        { class: "callout warn" },
        `The runs differ in ${comparison.conditions_differ.join(", ")}. ` +
          `Before: ${spelledSetup(runs.before)}. After: ${spelledSetup(runs.after)}.`,
      ),
    note(
      `On the ${plural(comparison.tasks, "task")} that both runs scored`,
      left > 0 && `, leaving out ${number(left)} that only one did`,
      ". Ranges are 95% intervals. A row is marked only if its change is beyond chance.",
    ),
    h("div", { class: "grid broad" }, [pooled && "pack", "request", "rule", "tag"].filter(Boolean).map(byKind)),
  ];
}

const compareView = () => comparisonCards(data.comparison);
