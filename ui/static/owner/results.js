// Taking the results away: the report, and every table in three formats.

import { fill, h, plural } from "../pages/dom.js";
import { address, call, fetchText, post, studyPath } from "./api.js";
import { count, decimal, download, figure, filePicker, section, studyHash } from "./parts.js";

const TABLE_FORMATS = { jsonl: "JSON Lines", csv: "CSV", xlsx: "Excel" };
const REPORT_FORMATS = { html: "HTML", latex: "LaTeX", json: "JSON", text: "Text" };

/** A line of download links, one for each format. */
export function downloads(title, help, path, formats = TABLE_FORMATS, more = null) {
  return h("div.download",
    h("div", h("h3", title), h("p.help", help)),
    h("div.actions.end", more, Object.entries(formats).map(([format, words]) =>
      h("a.button.small", { href: address(`${path}?format=${format}`), download: true, "aria-label": `${title} as ${words}` }, words))));
}

export async function resultsTab(view, signal, { summary: { name, kind } }) {
  const pairs = h("div.figures");
  const report = h("div", h("p.help", "Working out the report…"));
  const joinProlific = filePicker("Join a Prolific export", async (file) => download(await (await post(studyPath(name, "workers"), file)).blob(), `${name}-payments.csv`));
  joinProlific.firstChild.classList.add("small");
  fill(view, kind === "correction" && pairs,
    section("Download",
      downloads("Report", kind === "ranking" ? "Figures, tests and a methods paragraph." : "The corpus, the workers and a methods paragraph.", studyPath(name, "report"), REPORT_FORMATS),
      kind === "correction" && downloads("Training pairs", "One merged correction for each tweet, as “textloop train classify” reads them.", studyPath(name, "tables/pairs")),
      downloads("Judgments", "Every answer, with its status and flags.", studyPath(name, "tables/judgments")),
      downloads("Workers", "Items, time, flags and completion, for paying people.", studyPath(name, "tables/workers"), TABLE_FORMATS, joinProlific),
      downloads("History", "Every revision and skip.", studyPath(name, "tables/history"))),
    report);
  if (kind === "correction") fill(pairs, pairFigures(name, await call("GET", studyPath(name, "pairs"))));
  const html = await fetchText(studyPath(name, "report?format=html"));
  // Scripts stay off; the same origin only lets this page measure the report's height.
  const frame = h("iframe.report", { title: "Report", sandbox: "allow-same-origin", srcdoc: html, onload: () => (frame.style.height = `${frame.contentDocument.documentElement.scrollHeight + 24}px`) });
  fill(report, frame);
}

function pairFigures(name, { pairs, labelled, disputed, rejected, held_back: heldBack, unclear, ibleu }) {
  return [
    figure("Training pairs", count(pairs), `${count(labelled)} with a label`),
    figure("Noise, as iBLEU", decimal(pairs ? ibleu : null), "0 means that nothing was changed"),
    figure("Disputed", count(disputed), disputed > 0 && h("a", { href: studyHash(name, "review") }, "Review them")),
    figure("Held back by flags", count(heldBack), heldBack > 0 && h("a", { href: studyHash(name, "people") }, "See the workers")),
    figure("Left out", count(rejected + unclear), `${count(rejected)} rejected, ${plural(unclear, "unclear one")}`),
  ];
}
