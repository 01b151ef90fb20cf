// One study: its heading, its tabs, and the two simplest of them, progress and settings.

import { capital, confirmed, copyable, dialog, fill, h, meter, plural } from "../pages/dom.js";
import { call, studyPath, upload } from "./api.js";
import { itemChooser } from "./items.js";
import { acting, count, decimal, duration, figure, filePicker, live, percent, section, stateBadge, studyHash, table } from "./parts.js";
import { peopleTab } from "./people.js";
import { resultsTab } from "./results.js";
import { reviewTab } from "./review.js";
import { settingsForm, unfolding } from "./settings.js";
import { trainingTab } from "./training.js";

const TABS = {
  ranking: { progress: progressTab, people: peopleTab, results: resultsTab, settings: settingsTab },
  correction: { progress: progressTab, people: peopleTab, review: reviewTab, results: resultsTab, train: trainingTab, settings: settingsTab },
};

export async function studyView(view, signal, name, tab = "progress") {
  document.title = `${name} · Textloop`;
  const study = await call("GET", studyPath(name));
  const heading = h("div.actions");
  const content = h("div.stack");
  const tabs = TABS[study.summary.kind];

  function drawHeading(state) {
    const turn = (words, next, sure = async () => true) => h("button", {
      onclick: acting(async () => {
        if (!(await sure())) return;
        await call("PUT", studyPath(name, "state"), { state: next });
        drawHeading(next);
        heading.querySelector("button").focus();
      }),
    }, words);
    const sure = () => confirmed("Close this study?", "Nobody gets new items, and participants are told that it is over. You can reopen it.", "Close the study");
    fill(heading, h("h1", name), stateBadge(state), h("span.spacer"), h("div.actions",
      state === "open" ? turn("Pause", "paused") : turn(state === "paused" ? "Resume" : "Reopen", "open"),
      state !== "closed" && turn("Close", "closed", sure)));
  }

  drawHeading(study.summary.state);
  fill(view, heading,
    h("nav.tabs", { "aria-label": "Parts of the study" }, Object.keys(tabs).map((each) => h("a", { href: studyHash(name, each), "aria-current": each === tab ? "page" : null }, capital(each)))),
    content);
  await (tabs[tab] ?? progressTab)(content, signal, study);
}

async function progressTab(view, signal, study) {
  const { name } = study.summary;
  const figures = h("div.stack");
  let first = study;
  fill(view, linkSection(study), figures);
  await live(signal, async () => {
    const known = first;
    first = undefined;
    return known ?? call("GET", studyPath(name));
  }, (fresh) => fill(figures, progress(fresh)));
}

function linkSection({ summary, config, url, note }) {
  const advice = note && h("p.notice.warn", note);
  if (config.access === "invitation") {
    return section("Personal invitations", h("p", "Only people with a link of their own can join. ", h("a", { href: studyHash(summary.name, "people") }, "Make their links"), "."), advice);
  }
  if (config.access === "prolific") {
    const { participant_param, study_param, session_param } = config.prolific;
    const ids = `&${participant_param}={{%PROLIFIC_PID%}}&${study_param}={{%STUDY_ID%}}&${session_param}={{%SESSION_ID%}}`;
    return section("Paste this into Prolific as the study’s URL", copyable("Participants’ link", url + ids), advice);
  }
  return section("Send this link to participants", copyable("Participants’ link", url), advice);
}

function progress(study) {
  const { name, kind, items, needed, counted, participants } = study.summary;
  const aside = Object.entries({ "in hand": study.leased, "late, kept as extra": study.extra, excluded: study.excluded, skipped: study.skipped }).filter(([, number]) => number > 0);
  const agreement = Object.entries(study.agreement);
  return [
    h("section.panel.stack.tight",
      h("div.actions", h("h2", `${count(counted)} of ${plural(needed, "judgment")}`), h("span.spacer"), h("span.help", `${count(study.complete_items)} of ${plural(items, "item")} complete`)),
      meter("Judgments collected", counted, needed),
      aside.length > 0 && h("p.help", aside.map(([words, number]) => `${count(number)} ${words}`).join(" · "))),
    h("div.figures",
      figure("People", count(participants), study.withdrawn > 0 && `${count(study.withdrawn)} withdrew`),
      figure("Flagged", count(study.flagged), study.flagged > 0 && h("a", { href: studyHash(name, "people"), "data-keep": "flagged" }, "See why")),
      figure("Time for an item", duration(study.median_seconds), "median"),
      figure("In the last hour", count(study.last_hour), counted < needed && study.minutes_left != null && (study.minutes_left < 1 ? "under a minute to go" : `about ${duration(60 * study.minutes_left)} to go`)),
      agreement.map(([criterion, alpha]) => (kind === "ranking"
        ? figure("Agreement, α", decimal(alpha), criterion)
        : figure("Agreement", percent(alpha), "two workers wrote the same words")))),
    study.skips.length > 0 && section("Skipped items", table("Skipped items", ["Item", "Person", "Reason"], study.skips.map(({ item, participant, reason }) => [item, participant, reason]))),
  ];
}

async function settingsTab(view, signal, { summary: { name }, config, frozen, editable }) {
  const choices = await call("GET", "choices");
  let stored = structuredClone(config);
  const saved = h("span.help", { role: "status" });
  const everything = h("p.text", h("code", JSON.stringify(stored, null, 2)));
  const added = h("div.stack.tight", { role: "status" });
  const save = acting(async () => {
    const changes = Object.entries(config).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(stored[key]));
    await call("PATCH", studyPath(name), Object.fromEntries(changes));
    stored = structuredClone(config);
    everything.firstChild.textContent = JSON.stringify(stored, null, 2);
    saved.textContent = "Saved.";
  });
  async function addItems(file) {
    const { kind } = config;
    const closed = new AbortController();
    const chooser = itemChooser({ kind, file, guess: await upload("layout", file, { kind }), summarizers: choices.summarizers });
    const add = (close) => acting(async () => {
      const chosen = await chooser.confirm(closed.signal);
      if (!chosen) return;
      const { items, notes } = await upload(studyPath(name, "items"), chosen.file, { layout: chosen.layout });
      fill(added, h("p.notice.good", `Added ${plural(items, "item")}.`), notes.map((note) => h("p.notice", note)));
      close();
    });
    dialog("Are the columns right?", (close) => [
      chooser.element,
      h("div.actions", h("button", { onclick: close }, "Cancel"), h("button.primary", { onclick: add(close) }, "Add these items")),
    ], { wide: true }).addEventListener("close", () => closed.abort());
  }
  fill(view, h("div.stack.narrow",
    frozen && h("p.notice", "Answers exist, so the wording is frozen: everyone must have been asked the same thing."),
    unfolding(h("form.stack", { onsubmit: save, oninput: () => (saved.textContent = "") },
      settingsForm(config, { ...choices, can: (setting) => editable.includes(setting) }),
      h("div.actions", h("button.primary", { type: "submit" }, "Save changes"), saved))),
    section("Add items", h("p.help", "A file goes in whole or not at all, while the study runs."), filePicker("Choose a file", addItems), added),
    h("details.panel", h("summary", "Every setting, the fixed ones too"), everything)));
}
