// The frame, and the choice of view by the address.

const views = [
  data.runs.length > 0 && ["rates", "Pass rates", ratesView],
  ["tasks", "Tasks", tasksView],
  ["ontology", "Ontology", ontologyView],
  ["tools", "Tool graph", toolsView],
  ["policy", "Policy", policyView],
  ["mix", "Mix", mixView],
  ["audit", "Audit", auditView],
].filter(Boolean);

const main = h("main", { tabindex: -1 });
const tabs = views.map(([id, title]) => h("a", { href: `#${id}` }, title));

function route() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  const at = Math.max(0, views.findIndex(([id]) => id === name));
  const hadFocus = main.contains(document.activeElement);
  tabs.forEach((tab, index) => tab.setAttribute("aria-current", index === at && "page"));
  refill(main, views[at][2](new URLSearchParams(query)));
  if (hadFocus) main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function headline() {
  const agent = data.runs.find((run) => run.id === data.run)?.setup.agent;
  const facts = [
    plural(data.total, "task"),
    plural(data.ontology.entities.length, "entity", "entities"),
    plural(data.graph.tools.length, "tool"),
    plural(data.rules.length, "rule"),
    data.summary?.scored && `${agent} passes ${percent(data.summary.pass_rate)}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

document.body.append(
  h("header", {}, h("h1", {}, data.name), note(headline()), h("nav", { "aria-label": "Views" }, tabs)),
  main,
  h("footer", {}, note(`Written by envgen ${data.envgen}. The pack's seed is ${data.seed}.`)),
);
addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  const search = main.querySelector("input");
  if (event.key !== "/" || !search || event.target === search) return;
  event.preventDefault();
  search.focus();
});
route();
