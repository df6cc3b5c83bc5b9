// The frame, and the choice of pack and view by the address.

const views = () =>
  [
    several && ["packs", "All packs", packsView],
    ["overview", "Overview", overviewView],
    data.runs.length > 0 && ["rates", "Pass rates", ratesView],
    data.comparison && ["compare", "Compare", compareView],
    ["tasks", "Tasks", tasksView],
    ["ontology", "Ontology", ontologyView],
    ["tools", "Tools", toolsView],
    ["policy", "Policy", policyView],
    ["mix", "Mix", mixView],
    ["audit", "Audit", auditView],
  ].filter(Boolean);

const [header, main, footer] = [h("header"), h("main", { tabindex: -1 }), h("footer")];

function route() {
  const [, name, rest] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  const query = new URLSearchParams(rest);
  const label = query.get("pack");
  // A task's id is enough to find its pack.
  const holds = (pack) => (label ? pack.label === label : pack.tasks.some(({ id }) => id === query.get("task")));
  const pack = report.packs.find(holds);
  data = pack ?? data;
  const all = views();
  const view = name ? all.find(([id]) => id === name) : all[0];
  const focus = [header, main].find((part) => part.contains(document.activeElement));
  drawFrame(all, view?.[0]);
  refill(main, label && !pack ? absent("pack", label) : view ? view[2](query) : absent("view", name));
  if (focus) main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function drawFrame(all, current) {
  const tab = ([id, title]) => h("a", { href: address(id), "aria-current": id === current && "page" }, title);
  const together = current === "packs";
  const labels = report.packs.map(({ label }) => [label, label]);
  const choose = (pack) => (location.hash = address(current ?? "overview", { pack }));
  refill(
    header,
    h("h1", {}, together ? plural(labels.length, "pack") : data.label),
    !together && note(playedLine(data) ?? plural(data.total, "task")),
    several && !together && select("Pack", labels, data.label, choose),
    h("nav", { "aria-label": "Views" }, (together ? all.slice(0, 1) : all).map(tab)),
  );
  refill(footer, note(`Written by envgen ${report.envgen}.`, !together && ` The pack's seed is ${data.seed}.`));
}

document.body.append(header, main, footer);
history.scrollRestoration = "manual";
addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  const search = main.querySelector("input");
  if (event.key !== "/" || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
});
route();
