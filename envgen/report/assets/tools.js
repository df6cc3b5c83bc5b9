// The tool graph. It is too dense for arrows, so the whole is a matrix, and one tool is in focus.

const CELL = 16;
const ENDS = { provides: "provides an id of", affects: "affects" };

function toolMatrix(tools, choose) {
  const index = new Map(tools.map((tool, at) => [tool.name, at]));
  const label = widest([...index.keys()]) + 10;
  const [left, top, side] = [label, Math.ceil(label * 0.87) + 8, CELL * tools.length];
  const paths = { provides: [], affects: [] };
  const cells = new Map();
  for (const edge of data.graph.edges) {
    const [row, column] = [index.get(edge.source), index.get(edge.target)];
    const [x, y] = [left + CELL * column, top + CELL * row];
    paths[edge.kind].push(
      edge.kind === "provides" ? `M${x + 2} ${y + 2}h12v12h-12z` : `M${x + 8} ${y + 2}l6 6l-6 6l-6 -6z`,
    );
    cells.set(`${row} ${column}`, [...(cells.get(`${row} ${column}`) ?? []), edge]);
  }
  const lines = [...tools, null].map(
    (_, at) => `M${left} ${top + CELL * at}h${side}M${left + CELL * at} ${top}v${side}`,
  );
  const labels = tools.map((tool, at) => {
    const common = { class: tool.read_only ? "read" : "write", onclick: () => choose(tool.name) };
    const turned = `translate(${left + CELL * at + 11} ${top - 5}) rotate(-60)`;
    const beside = { x: left - 6, y: top + CELL * at + 12, "text-anchor": "end" };
    return [beside, { transform: turned }].map((at) => svg("text", { ...common, ...at }, tool.name));
  });
  const row = svg("rect", { class: "band", x: 0, width: left + side, height: CELL });
  const column = svg("rect", { class: "band", y: top, width: CELL, height: side });
  const tip = svg("title");
  const under = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    const shares = [(event.clientY - box.top) / box.height, (event.clientX - box.left) / box.width];
    return shares.map((share) => Math.max(0, Math.min(tools.length - 1, (share * tools.length) | 0)));
  };
  const onpointermove = (event) => {
    const edges = cells.get(under(event).join(" ")) ?? [];
    const say = (e) => `${e.source} → ${e.target}: ${ENDS[e.kind]} ${e.via.join(", ")}`;
    tip.textContent = edges.map(say).join("\n");
  };
  const onclick = (event) => choose(tools[under(event)[0]].name);
  const area = { class: "area", x: left, y: top, width: side, height: side, onpointermove, onclick };
  const node = picture(
    "Which tool leads to which. The picture of the tool in focus has the same edges as text.",
    left + side + Math.ceil(label / 2),
    top + side + 4,
    [row, column, svg("path", { class: "lines", d: lines.join("") })],
    Object.entries(paths).map(([kind, d]) => svg("path", { class: `cell ${kind}`, d: d.join("") })),
    svg("g", { class: "labels" }, labels),
    svg("rect", area, tip),
  );
  const mark = (name) => {
    row.setAttribute("y", top + CELL * index.get(name));
    column.setAttribute("x", left + CELL * index.get(name));
  };
  return { node, mark };
}

function neighbourhood(name, choose) {
  const ordered = [...data.graph.edges].sort((a, b) => a.kind.localeCompare(b.kind));
  const sides = [
    ordered.filter((edge) => edge.target === name).map((edge) => [edge.source, edge]),
    ordered.filter((edge) => edge.source === name).map((edge) => [edge.target, edge]),
  ];
  const via = ({ via }) => via[0] + (via.length > 1 ? ` +${via.length - 1}` : "");
  const [left, right] = sides.map(
    (side) => widest(side.flatMap(([other, edge]) => [other, via(edge)])) + 12,
  );
  const [gap, step, middle] = [44, 30, widest([name]) + 20];
  const height = step * Math.max(2, ...sides.map((side) => side.length)) + 8;
  const centre = [left + gap, left + gap + middle].map((x) => [x, Math.min(height / 2, 200)]);
  const parts = sides.map((side, outgoing) =>
    side.map(([other, edge], at) => {
      const y = Math.max(4, centre[0][1] - (step * side.length) / 2) + step * (at + 0.5);
      const end = [outgoing ? centre[1][0] + gap : left, y];
      const [from, to] = outgoing ? [centre[1], end] : [end, centre[0]];
      const place = { x: end[0] + (outgoing ? 5 : -5), "text-anchor": outgoing ? "start" : "end" };
      const spoken = `${edge.source} to ${edge.target}: ${ENDS[edge.kind]} ${edge.via.join(", ")}`;
      return [
        svg(
          "g",
          { class: `link ${edge.kind}` },
          svg("path", { d: `M${from}${curve(from, to)}` }),
          svg("path", { d: arrowhead(to, 1), class: "head" }),
        ),
        svg(
          "g",
          { class: "neighbour", ...pressable(spoken, () => choose(other, true)) },
          svg("title", {}, spoken),
          svg("text", { ...place, y: y - 1 }, other),
          svg("text", { ...place, y: y + 11, class: "via" }, via(edge)),
        ),
      ];
    }),
  );
  const [x, y] = centre[0];
  const box = svg(
    "g",
    { class: "node user" },
    svg("rect", { x, y: y - 16, width: middle, height: 32, rx: 7 }),
    svg("text", { x: x + middle / 2, y: y + 4, class: "name" }, name),
  );
  return picture(`Edges of ${name}`, left + right + middle + 2 * gap, height, parts, box);
}

function spelledType(schema) {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.map(spelledType).join(" or ");
  if (schema.enum) return `one of ${schema.enum.map((value) => inline(value)).join(", ")}`;
  if (schema.items) return `list of ${spelledType(schema.items)}`;
  return [schema.format ?? schema.type ?? "any"].flat().join(" or ");
}

// The fields of a record follow it, as `address.street`.
function inputRows(schema, prefix = "") {
  return Object.entries(schema.properties ?? {}).flatMap(([name, input]) => {
    const need = schema.required?.includes(name) ? badge("required", "info") : badge("optional");
    const preset = "default" in input && h("small", {}, ` Default: ${inline(input.default)}.`);
    const forms = [input, ...(input.anyOf ?? input.oneOf ?? [])];
    return [
      [[code(prefix + name), " ", need], spelledType(input), [input.description, preset]],
      ...forms.flatMap((form) => inputRows(form.items ?? form, `${prefix}${name}.`)),
    ];
  });
}

function toolsView(query) {
  const tools = [...data.graph.tools].sort((a, b) => b.read_only - a.read_only);
  if (!tools.length) return card("Tool graph", note("There are no tools."));
  const matrix = toolMatrix(tools, (name) => {
    choose(name);
    picker.scrollIntoView({ block: "nearest" });
  });
  const picker = select("Tool in focus", tools.map(({ name }) => [name, name]), "", choose);
  const detail = h("div");

  function choose(name, refocus = false) {
    show(name, refocus);
    remember("tools", { tool: name });
  }

  function show(name, refocus = false) {
    const tool = tools.find((other) => other.name === name);
    const { description, parameters = {} } = data.tools[name] ?? {};
    const inputs = inputRows(parameters);
    matrix.mark(name);
    picker.lastChild.value = name;
    if (refocus) picker.lastChild.focus({ preventScroll: true });
    refill(
      detail,
      h("p", {}, description),
      note(
        badge(tool.read_only ? "reads" : "writes", tool.read_only ? "" : "info"),
        tool.ends && badge("ends the episode", "warn"),
        [" ", tool.writes.join(", "), tool.writes.length ? ". " : ""],
        tool.rules.length ? `Checks ${tool.rules.join(", ")}. ` : "",
        tasksWith({ tool: name }, `In ${plural(data.quality.coverage.tools[name] ?? 0, "task")}`),
      ),
      inputs.length ? stacking(["Input", "Type", "Meaning"], inputs, "inputs") : note("It takes no input."),
      note("A solid arrow passes an id to a tool. A dashed one changes something that the tool checks."),
      neighbourhood(name, choose),
    );
  }

  const asked = query.get("tool") ?? (tools.find((tool) => !tool.read_only) ?? tools[0]).name;
  if (!tools.some(({ name }) => name === asked)) return absent("tool", asked);
  show(asked);
  const key = (kind, text) => h("span", { class: `key ${kind}` }, text);
  return h(
    "div",
    { class: "pair" },
    h("section", { class: "card" }, picker, detail),
    card(
      `${plural(tools.length, "tool")}, ${plural(data.graph.edges.length, "edge")}`,
      note(
        key("provides", "The row's tool provides an id that the column's takes. "),
        key("affects", "It affects what that one checks. "),
        "Tools that write are bold.",
      ),
      matrix.node,
    ),
  );
}
