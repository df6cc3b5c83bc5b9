// The articles that decide a task, and whether an agent with the handbook found them.

const articlesOf = (rule) => data.handbook.articles.filter((article) => article.rule === rule);

// Given `found`, the ids that an agent was shown, each article says whether it is among them.
function articleList(task, found) {
  const article = ({ id, kind, text }) =>
    h(
      "p",
      {},
      found && [found.includes(id) ? badge("found", "good") : badge("not found", "bad"), " "],
      code(id),
      " ",
      h("small", {}, kind),
      " ",
      text,
    );
  const item = (rule) => {
    const articles = articlesOf(rule);
    const forbids = task.parts.findIndex(({ declined }) => declined?.flat().includes(rule));
    const why = forbids >= 0 && `forbids request ${forbids + 1}; `;
    const head = h("p", {}, h("b", {}, rule), " ", h("small", {}, why, `listed under ${articles[0].concerns.join(", ")}`));
    return h("li", {}, head, articles.map(article));
  };
  return h("ul", { class: "items articles" }, task.articles.map(item));
}

function decidingArticles(task) {
  const { office, brand } = data.handbook;
  const desk = `With the handbook the agent works in the ${office} office, for the ${brand} brand.`;
  return [note(desk, " These articles are in force there; the general ones bear on every task."), articleList(task)];
}

function foundFold(task, { found, reward }) {
  const ids = task.articles.flatMap(articlesOf).map(({ id }) => id);
  const count = ids.filter((id) => found.includes(id)).length;
  const title = h("small", {}, `The agent found ${count} of the ${plural(ids.length, "deciding article")}`);
  return fold(title, () => articleList(task, found), { class: "found", open: reward === 0 && count < ids.length });
}
