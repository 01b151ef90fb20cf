// Paging through a corpus. The server sends a hundred graphs at a time.
import { h } from "../pages/dom.js";

/** `ask({start, query})` fetches another page, and `onEntry` is given the graph to show. */
export function createPager({ ask, onEntry }) {
  let page = null;
  let position = 0;
  const name = h("strong");
  const count = h("span");
  const about = h("span.gv-note", { role: "status" });
  const previous = h("button", { onclick: () => go(position - 1) }, "Previous graph");
  const next = h("button", { onclick: () => go(position + 1) }, "Next graph");
  const number = h("input", { type: "number", min: 1, "aria-label": "Graph number", onchange: () => go(number.value - 1) });
  const search = h("input", {
    type: "search", placeholder: "Find an id, word or role", "aria-label": "Find in the corpus",
    onchange: () => ask({ start: 0, query: search.value }),
    oninput: () => search.value || ask({ start: 0, query: "" }),
  });
  const element = h("div.gv-pager", { hidden: true }, name, previous, number, count, next, search, about);

  function go(to) {
    position = Math.max(0, Math.min(page.matches - 1, Math.trunc(to)));
    const entry = page.entries[position - page.start];
    Object.assign(number, { max: page.matches, value: page.matches && position + 1 });
    previous.disabled = position === 0;
    next.disabled = position >= page.matches - 1;
    about.textContent = page.matches ? "" : "No graph holds that.";
    if (entry) {
      about.textContent = [entry.id, entry.first_line > 1 && `from line ${entry.first_line}`].filter(Boolean).join(", ");
      onEntry(entry);
    } else if (page.matches) ask({ start: position, query: page.query });
  }

  return {
    element,
    show(newPage, at) {
      page = newPage;
      element.hidden = false;
      name.textContent = page.name;
      search.value = page.query;
      count.textContent = page.query.trim() ? `of ${page.matches} found in ${page.total}` : `of ${page.total}`;
      go(at);
    },
  };
}
