// Everything a participant sees around the tasks. Each screen is `{element, focus}`.

import { showDiff } from "../pages/diff.js";
import { choice, copyable, dialog, field, h, plural } from "../pages/dom.js";
import { correctionEditor } from "./correction.js";
import { rankingEditor } from "./ranking.js";

export function sheet(title, ...content) {
  const heading = h("h2", { tabindex: -1 }, title);
  return { element: h("div.sheet.stack", heading, content), focus: () => heading.focus({ preventScroll: true }) };
}

export const editor = (options) => (options.task.kind === "ranking" ? rankingEditor : correctionEditor)(options);

export function instructions(study) {
  return [
    h("p.text", { dir: "auto" }, study.instructions),
    study.examples?.length > 0 && h("section",
      h("h3.eyebrow", "Examples"),
      h("ul.examples", study.examples.map(({ text, corrected, note }) =>
        h("li", h("p.text.help", text), h("p.text", corrected), note && h("p.help", h("i", note)))))),
  ];
}

export function welcome(study, { onStart, onDecline }) {
  const consent = study.consent && h("section.panel.stack", h("h3", "Your consent"), h("p.text", { dir: "auto" }, study.consent));
  const noun = study.kind === "ranking" ? "item" : "text";
  return sheet("Before you start", instructions(study),
    h("p.help", study.items > 0 && `Up to ${plural(study.items, noun)}. `, "Each answer is saved as you go, so you can stop and come back on this device."),
    consent,
    h("div.actions",
      h("button.primary", { onclick: onStart }, consent ? "I agree, start" : "Start"),
      consent && h("button", { onclick: onDecline }, "I do not agree")));
}

/** The code and the way back to whoever recruited her. */
export function completion(ending) {
  return [
    ending?.code && h("section.panel.stack", h("h3", "Your completion code"), copyable("Completion code", ending.code)),
    /^https?:\/\//i.test(ending?.url ?? "") && h("div.actions", h("a.button.primary", { href: ending.url, rel: "noreferrer" }, "Return and finish")),
  ];
}

export function resting({ status, progress, completion: ending }) {
  const saved = progress.done > 0 && `${plural(progress.done, "answer")} of yours ${progress.done === 1 ? "is" : "are"} saved. `;
  const [title, text] = {
    waiting: ["Nothing for you just now", "Other people hold the remaining items. If one comes free, it will appear here." + (ending?.code ? " You can also finish now." : "")],
    paused: ["The study is paused", "This page will go on by itself when the study does."],
    closed: ["The study is closed", "It takes no more answers. Thank you."],
    done: ["All done. Thank you!", progress.done > 0 ? "" : "The study already has all the answers it needs."],
  }[status];
  return sheet(title, h("p", saved, text), completion(ending));
}

export function practiceFeedback(task, answer, { passed, expected, note }, onContinue) {
  const compare = (title, text) => h("section", h("h3.eyebrow", title), h("p.text.diff", showDiff(task.source, text)));
  const next = h("button.primary", { onclick: onContinue, onkeydown: (event) => event.repeat && event.preventDefault() }, "Continue");
  const isRanking = task.kind === "ranking";
  const { element } = sheet(passed === null ? "That was practice" : passed ? "That’s right" : "Not quite",
    !isRanking && compare("You wrote", answer.corrected ?? task.source),
    expected && (isRanking ? h("p.text", expected) : compare("A good answer", expected)),
    note && h("p.notice.text", note),
    h("div.actions", next));
  element.setAttribute("role", "status");
  return { element, focus: () => next.focus() };
}

function gist({ task, answer }) {
  if (answer.skip != null) return `Skipped: ${answer.skip}`;
  if (answer.verdict) return answer.verdict === "unchanged" ? "Already correct" : "Can’t understand";
  if (!answer.rankings) return answer.corrected;
  const [best] = answer.rankings[task.criteria[0]].flat();
  return `Best: ${task.candidates.find(({ key }) => key === best).text}`;
}

export function history(answers, { onRevise, onReturn }) {
  const entry = (each, index) => h("li.panel",
    h("div", h("p.help", each.task.source), h("p", gist(each))),
    h("button.small", { onclick: () => onRevise(each), "aria-label": `Change answer ${index + 1}` }, "Change"));
  return sheet("Your answers",
    h("div.actions", h("button", { onclick: onReturn }, "← Back to the study")),
    answers.length ? h("ol.history", answers.map(entry).reverse()) : h("p", "You have not answered anything yet."));
}

export function askWhySkipping(onSkip) {
  const reasons = ["I am not sure how to answer", "The text is broken or missing", "The text is upsetting"];
  const other = h("input", { type: "text", maxlength: 300 });
  const nudge = h("p.problem", { role: "alert" });
  dialog("Why skip this one?", (close) => {
    function submit(event) {
      event.preventDefault();
      const reason = [new FormData(event.target).get("reason"), other.value.trim()].filter(Boolean).join(": ");
      if (!reason) return void (nudge.textContent = "Choose a reason or write one.");
      close();
      onSkip(reason);
    }
    return h("form.stack", { onsubmit: submit },
      h("fieldset", { "aria-label": "Reason" }, reasons.map((reason) => choice(reason, { type: "radio", name: "reason", value: reason }))),
      field("Another reason", other), nudge,
      h("div.actions", h("span.spacer"), h("button", { onclick: close }, "Cancel"), h("button.primary", { type: "submit" }, "Skip it")));
  });
}
