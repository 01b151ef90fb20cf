// Who took part: flags and the answers behind them, exclusion, and personal links.

import { showDiff } from "../pages/diff.js";
import { copyable, dialog, field, fill, h, plural } from "../pages/dom.js";
import { call, studyPath } from "./api.js";
import { acting, badge, count, decimal, download, duration, empty, live, table } from "./parts.js";

const PAGE = 200;
const words = (code) => code.replaceAll("_", " ");

export async function peopleTab(view, signal, { summary: { name, kind }, config }) {
  const list = h("div.stack");
  const search = h("input.search", { type: "text", placeholder: "Find a person", "aria-label": "Find a person", oninput: () => draw() });
  let latest;
  fill(view,
    h("div.actions", search, h("span.spacer"), h("button", { onclick: () => invite(name, config.access, refresh) }, "Invite people")),
    list,
    h("p.help", kind === "ranking"
      ? "A flag changes nothing by itself. Excluding someone takes her answers out of the report and hands her items to others; nothing is deleted, and you can undo it."
      : "A flagged worker’s corrections stay out of the pairs until you accept them. Excluding her also hands her items to others; nothing is deleted, and you can undo either."));

  function row(person) {
    const { participant, flags, accepted, excluded } = person;
    const button = (key, label, onclick) => h("button.small", { "data-keep": `${key} ${participant}`, "aria-label": `${label}: ${participant}`, onclick: acting(onclick) }, label);
    const mark = (change) => async () => {
      await call("PUT", studyPath(name, "people"), { participant, ...change });
      await refresh();
    };
    return [
      h("b", participant),
      excluded ? badge("excluded", "bad") : words(person.completion),
      count(person.items),
      duration(person.median_seconds),
      person.checks_seen ? `${person.checks_passed} of ${person.checks_seen}` : "–",
      decimal(kind === "ranking" ? person.agreement : person.reliability),
      h("div.badges", flags.map((flag) => badge(words(flag), accepted ? "" : "warn", latest.meanings[flag])), accepted && badge("accepted", "good")),
      h("div.actions.end",
        flags.length > 0 && !excluded && button("accept", accepted ? "Undo accept" : "Accept", mark({ accepted: !accepted })),
        button("exclude", excluded ? "Undo exclusion" : "Exclude", mark({ excluded: !excluded })),
        button("details", "Details", () => details(name, person))),
    ];
  }

  function draw() {
    const needsHer = (person) => person.flags.length > 0;
    const found = latest.people.filter(({ participant }) => participant.toLowerCase().includes(search.value.trim().toLowerCase()));
    found.sort((a, b) => needsHer(b) - needsHer(a));
    fill(list, !found.length ? empty(latest.people.length ? "Nobody of that name." : "Nobody has joined yet.") : [
      table("People", ["Person", "Status", "Items", "Time for an item", "Checks passed", kind === "ranking" ? "Agreement" : "Reliability", "Flags", h("span.unseen", "Actions")], found.slice(0, PAGE).map(row)),
      found.length > PAGE && h("p.help", `The first ${PAGE} of ${count(found.length)}, flagged people first. Search to find the others.`),
    ]);
  }

  const refresh = await live(signal, () => call("GET", studyPath(name, "people")), (data) => { latest = data; draw(); });
}

async function details(name, { participant, reasons }) {
  const { answers } = await call("GET", studyPath(name, `answers?${new URLSearchParams({ participant })}`));
  const link = h("div.stack.tight");
  const makeLink = acting(async () => {
    const { url } = await call("POST", studyPath(name, "resume-link"), { participant });
    fill(link, copyable("Resume link", url), h("p.help", "Whoever opens this continues as her, on any device. It is shown only now."));
  });
  dialog(participant, (close) => [
    reasons.map((reason) => h("p.notice.warn", reason)),
    answers.length ? table("Her latest answers", ["Item", "Answer", "Time", "Status"], answerRows(answers)) : empty("No answers yet."),
    link,
    h("div.actions", h("button", { onclick: makeLink }, "Make a resume link"), h("button", { onclick: close }, "Close")),
  ], { wide: true });
}

/** Export rows as one line for each judgment; a ranking has a row for every system and criterion. */
function answerRows(rows) {
  const judgments = new Map();
  for (const row of rows) {
    const key = JSON.stringify([row.judgment, row.criterion]);
    judgments.set(key, [...(judgments.get(key) ?? []), row]);
  }
  return [...judgments.values()].map((parts) => {
    const [first] = parts;
    const answer = first.criterion
      ? `${first.criterion}: ${parts.sort((a, b) => a.rank - b.rank).map(({ rank, system }) => `${rank}. ${system}`).join("   ")}`
      : first.corrected == null ? [first.text, " ", badge("can’t understand")] : showDiff(first.text, first.corrected);
    return [first.item, h("span.text", answer), duration(first.seconds), first.status];
  });
}

function invite(name, access, refresh) {
  const labels = h("textarea", { rows: 5, required: true, placeholder: "ana\nben" });
  dialog("Invite people", (close) => {
    const form = h("form.stack", { onsubmit: acting(make) },
      field("Their names or codes, one on each line", labels, access === "invitation" ? "Each gets a link of her own." : "Each gets a link of her own. The study’s ordinary link keeps working."),
      h("div.actions.end", h("button", { onclick: close }, "Cancel"), h("button.primary", { type: "submit" }, "Make links")));
    async function make() {
      const participants = labels.value.split("\n").map((label) => label.trim()).filter(Boolean);
      const { invitations, csv } = await call("POST", studyPath(name, "invitations"), { participants });
      form.replaceWith(h("div.stack",
        h("p.notice.warn", `Copy or download ${plural(invitations.length, "link")} now: Textloop keeps no readable copy.`),
        invitations.map(({ participant, url }) => h("div.field", h("b", participant), copyable(`Link for ${participant}`, url))),
        h("div.actions.end", h("button", { onclick: () => download(new Blob([csv]), `${name}-invitations.csv`) }, "Download as CSV"), h("button.primary", { onclick: close }, "Done"))));
      await refresh();
    }
    return form;
  });
}
