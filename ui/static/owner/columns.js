// Confirming what each column of an uploaded file holds.

import { h } from "../pages/dom.js";
import { table } from "./parts.js";

const ROLES = {
  ranking: { "": "Not used", id: "Item id", text: "Source text", title: "Title (not shown)", outputs: "Text to rank", system: "System’s name" },
  correction: { "": "Not used", id: "Item id", text: "Text to correct", label: "Label" },
};
const SINGLE = ["id", "text", "title", "label", "system"];

/** The first rows of the file under a menu for each column. `layout()` gives her present choice. */
export function columnChooser(kind, { headers, sample, layout }) {
  const guessed = (header) => ([...layout.outputs, layout.output].includes(header) ? "outputs" : SINGLE.find((role) => layout[role] === header) ?? "");
  const menus = new Map(headers.map((header) => [header, menu(header)]));

  function menu(header) {
    const role = guessed(header);
    const select = h("select", { "aria-label": `Column ${header}`, onchange: () => release(select) },
      Object.entries(ROLES[kind]).map(([value, words]) => h("option", { value, selected: value === role }, words)));
    return select;
  }

  /** Only one column can be the id, the text and so on. */
  function release(chosen) {
    if (!SINGLE.includes(chosen.value)) return;
    for (const other of menus.values()) if (other !== chosen && other.value === chosen.value) other.value = "";
  }

  function chosenLayout() {
    const holding = (role) => headers.filter((header) => menus.get(header).value === role);
    const chosen = Object.fromEntries(SINGLE.map((role) => [role, holding(role)[0] ?? null]));
    const outputs = holding("outputs");
    if (chosen.text === null) throw new Error(`Mark one column as “${ROLES[kind].text}”.`);
    if (chosen.system === null) return { ...chosen, outputs };
    if (outputs.length !== 1) throw new Error("With a column of systems’ names, mark exactly one column as the text to rank.");
    return { ...chosen, output: outputs[0] };
  }

  const element = table("The file’s first rows",
    headers.map((header) => h("div.column", h("span", header), menus.get(header))),
    sample.slice(0, 3).map((row) => headers.map((header) => h("div.clipped", row[header] ?? ""))));
  return { element, layout: chosenLayout };
}
