// One rollout: its verdicts, its outcome and its transcript.

function faultLine({ criterion, reason }, ...more) {
  const name = h("b", { title: words.criteria[criterion] }, `✗ ${criterion}`);
  return h("p", { class: "fault" }, name, " ", reason, " ", more);
}

function callEntry(entry) {
  const { tool, arguments: given, result, noise, changes, repeat, via } = entry;
  const text = data.texts[result];
  const failed = text?.startsWith("Error: ");
  const [noiseName, noiseText] = words.noise[noise] ?? [noise];
  const line = [
    h("b", {}, tool),
    ` ${argumentsOf(data.texts[given])} `,
    via && badge(`through ${via}`),
    changes && badge(changes.length ? "wrote" : "changed nothing", "info"),
    repeat && badge("repeats an earlier write", "warn"),
    noise ? badge(`noise: ${noiseName}`, "warn") : failed && badge("error", "bad"),
  ];
  if (text === undefined) return h("div", { class: "call" }, line);
  const raw = () => h("pre", {}, `${data.texts[given]}\n\n${text}`);
  const body = () =>
    h(
      "div",
      { class: "result" },
      noiseText && h("p", { class: "callout warn" }, noiseText),
      valueOf(text),
      changes?.length > 0 && outcomeTable(changes, ["After"]),
      fold(h("small", {}, "As JSON"), raw, { class: "raw" }),
      data.graph.tools.some(({ name }) => name === tool) && link("tools", { tool }, h("small", {}, `About ${tool}`)),
    );
  return fold(line, body, { class: "call", open: failed && !noise });
}

function saidEntry({ role, text, unsaid, heard, did, event }, setup) {
  const prose = () => h("p", { class: "prose" }, data.texts[text] || h("small", {}, "no text"));
  if (role === "system" || role === "reasoning") return fold(h("small", {}, role), prose);
  if (role !== "assistant") return h("div", { class: "said user" }, h("small", {}, role), prose());
  const hearing = (...what) => h("p", { class: "heard" }, what);
  return [
    h("div", { class: "said" }, h("small", {}, unsaid ? "agent, not said to the user" : "agent"), prose()),
    heard?.map(([request, claim]) => hearing(`The user heard, of request ${request + 1}: `, h("b", {}, claim))),
    did?.map(([tool, given, waited]) => hearing(waited ? "Meanwhile: " : "The user did: ", h("b", {}, tool), ` ${argumentsOf(data.texts[given])}`)),
    setup.spoken && !unsaid && !heard && !did && hearing("The user heard no outcome or answer in this."),
    event && h("div", { class: "event" }, note("Meanwhile the world changed:"), outcomeTable(event, ["After"])),
  ];
}

function chatList(entries, setup = {}, faults = []) {
  const item = (entry, at) => {
    const own = faults.filter((fault) => fault.step === at);
    const body = "tool" in entry ? callEntry(entry) : saidEntry(entry, setup);
    return h("li", { class: own.length > 0 && "faulty", tabindex: -1 }, body, own.map((f) => faultLine(f)));
  };
  const last = faults.filter((fault) => fault.step === null);
  const end = last.length > 0 && [h("small", {}, "At the end"), last.map((f) => faultLine(f))];
  return h("ol", { class: "chat" }, entries.map(item), end && h("li", { class: "faulty end", tabindex: -1 }, end));
}

function verdictList({ faults, reward }, chat) {
  const jump = ({ step }) => {
    const onclick = () => {
      const item = step === null ? chat.lastChild : chat.children[step];
      item.focus({ preventScroll: true });
      item.scrollIntoView({ block: "center" });
    };
    return chat && h("button", { type: "button", onclick }, step === null ? "Go to the end" : "Go to the step");
  };
  const checks = Object.entries(words.criteria).map(([name, text]) => {
    const failed = faults.some((fault) => fault.criterion === name);
    return [badge(`${failed ? "✗" : "✓"} ${name}`, failed ? "bad" : "good"), text];
  });
  const failed = new Set(faults.map((fault) => fault.criterion)).size;
  const title = h("small", {}, `${checks.length - failed} of ${checks.length} checks passed`);
  return [
    h("div", { class: "reasons" }, faults.map((fault) => faultLine(fault, jump(fault)))),
    reward !== null && fold(title, () => glossary(checks), { class: "checks" }),
  ];
}

function rolloutFold(task, rollout, setup, open) {
  const { reward, reasons, progress, stop, outcome } = rollout;
  const verdict =
    reward === null ? badge("unscored", "warn") : reward ? badge("passed", "good") : badge("failed", "bad");
  const about = [words.stops[stop] ?? stop, progress !== null && `progress ${Math.round(100 * progress)}%`];
  const body = () => {
    const chat = rollout.chat && chatList(rollout.chat, setup, rollout.faults);
    const wrong = outcome.filter(([, lines]) => lines.some(([, , , , same]) => !same));
    const right = outcome.filter((group) => !wrong.includes(group));
    const table = (groups) => outcomeTable(groups, ["Expected", "Actual"]);
    return [
      rollout.error && h("p", { class: "callout warn" }, rollout.error),
      rollout.regraded &&
        h("p", { class: "callout warn" }, "Replayed now, it gets another reward than the stored one. ", reasons.join(" ")),
      verdictList(rollout, chat),
      rollout.found && task.articles.length > 0 && foundFold(task, rollout),
      wrong.length > 0 && table(wrong),
      right.length > 0 && fold(h("small", {}, "What came out as expected"), () => table(right)),
      h("h4", {}, "Transcript"),
      chat ?? note("Left out to keep this file small. It is in runs.sqlite."),
    ];
  };
  const summary = [verdict, ` Sample ${rollout.sample} `, h("small", {}, about.filter(Boolean).join(", "))];
  return fold(summary, body, { class: "rollout", open });
}
