// The entities in columns, each pointing left at those that it refers to.

function ontologyPlaces() {
  const { columns } = data.layout;
  const room = (name) => (name === null ? 18 : 66);
  const heights = columns.map((column) => sum(column.map(room)));
  const height = most(heights) + 16;
  let x = 8;
  const places = columns.map((column, at) => {
    const width = Math.max(104, widest(column.filter(Boolean)) + 24);
    let y = (height - heights[at]) / 2;
    const slots = column.map((name) => ({ name, x, width, y: (y += room(name)) - room(name) / 2 }));
    x += width + 96;
    return slots;
  });
  return { places, width: x - 56, height };
}

function ontologyLink({ way }, places) {
  const slots = way.map(([column, row]) => places[column][row]);
  const [from, to] = [slots[0], slots.at(-1)];
  if (from === to) {
    const [x, y] = [from.x + from.width, from.y];
    return [`M${x} ${y - 14}c34 -6 34 34 4 28`, arrowhead([x, y + 14], -1)];
  }
  const rightwards = to.x > from.x;
  const enter = (slot) => [slot.x + (rightwards ? 0 : slot.width), slot.y];
  const leave = (slot) => [slot.x + (rightwards ? slot.width : 0), slot.y];
  const steps = slots
    .slice(1)
    .map((slot, at) => curve(leave(slots[at]), enter(slot)) + (slot === to ? "" : `L${leave(slot)}`));
  return [`M${leave(from)}${steps.join("")}`, arrowhead(enter(to), rightwards ? 1 : -1)];
}

function shapeTable(shape) {
  const rows = shape.fields.map((field) => [
    [code(field.wire), " ", field.unique && badge("unique")],
    code(field.type),
    field.description,
  ]);
  return [
    shape.description && h("p", {}, shape.description),
    stacking(["Field", "Type", "Description"], rows),
  ];
}

function ontologyView(query) {
  const { entities, records, relations, user } = data.ontology;
  const { places, width, height } = ontologyPlaces();
  const detail = h("div", { "aria-live": "polite" });
  const links = data.layout.links.map((link) => {
    const [line, head] = ontologyLink(link, places);
    const parts = [svg("path", { d: line }), svg("path", { d: head, class: "head" })];
    return [link, svg("g", { class: "link" }, parts)];
  });
  const boxes = places.flat().filter((slot) => slot.name).map(({ name, x, y, width }) => {
    const rows = plural(data.rows[name] ?? 0, "row");
    const box = svg(
      "g",
      { class: `node ${name === user ? "user" : ""}`, ...pressable(name, () => choose(name)) },
      svg("rect", { x, y: y - 23, width, height: 46, rx: 7 }),
      svg("text", { x: x + width / 2, y: y - 3, class: "name" }, name),
      svg("text", { x: x + width / 2, y: y + 13, class: "tick" }, rows),
    );
    return [name, box];
  });

  function choose(name, first = false) {
    const entity = entities.find((other) => other.name === name) ?? entities[0];
    const near = (link) => link.source === entity.name || link.target === entity.name;
    for (const [link, node] of links) node.classList.toggle("chosen", near(link));
    for (const [other, box] of boxes) box.setAttribute("aria-pressed", other === entity.name);
    const referrers = relations.filter((link) => link.target === entity.name);
    const names = referrers.map((link) => `${link.source}.${link.field}${link.many ? " (many)" : ""}`);
    const about = [
      entity.name === user && "The user is one of these.",
      `Ids have the form ${entity.id}.`,
      names.length && `Referred to by ${names.join(", ")}.`,
    ];
    refill(detail, card(entity.name, note(about.filter(Boolean).join(" ")), shapeTable(entity)));
    if (!first) remember("ontology", { entity: entity.name });
  }

  const asked = query.get("entity") ?? user;
  if (!entities.some(({ name }) => name === asked)) return absent("entity", asked);
  choose(asked, true);
  return [
    card(
      "Ontology",
      note("An arrow is a reference. Choose an entity to see its links and its fields."),
      picture("The ontology", width, height, [...links, ...boxes].map(([, node]) => node)),
    ),
    detail,
    records.map((record) => card([record.name, " ", badge("record")], shapeTable(record))),
  ];
}
