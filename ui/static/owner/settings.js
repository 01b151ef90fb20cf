// The form for a study's configuration, before launch and after. It edits `config` in place.

import { choice, field, fill, h, plural } from "../pages/dom.js";
import { upload } from "./api.js";
import { filePicker } from "./parts.js";

const DEFAULT_SPACING = 10;

/** `can(name)` says whether a top-level setting may still be changed; the others are left out. */
export function settingsForm(config, { classifiers, questions, can = () => true, knownLabels = [] }) {
  const ranking = config.kind === "ranking";
  const get = (path) => path.split(".").reduce((value, key) => value?.[key], config);
  function set(path, value) {
    const [first, second] = path.split(".");
    config[first] = second ? { ...config[first], [second]: value } : value;
  }
  const when = (path, make) => can(path.split(".")[0]) && make();

  const text = (path, label, help, attributes = {}) => when(path, () => field(label,
    h(attributes.rows ? "textarea" : "input", { type: attributes.rows ? null : "text", value: get(path) ?? "", oninput: ({ target }) => set(path, target.value), ...attributes }), help));
  const number = (path, label, help, attributes = {}) => when(path, () => field(label,
    h("input", { type: "number", min: 1, value: get(path) ?? "", oninput: ({ target }) => set(path, target.value === "" ? null : Number(target.value)), ...attributes }), help));
  const tick = (path, label, help) => when(path, () => choice(label, { checked: Boolean(get(path)), onchange: ({ target }) => set(path, target.checked) }, help));
  const pick = (path, label, options, help, changed) => when(path, () => field(label,
    h("select", { onchange({ target }) { set(path, target.value); changed?.(); } },
      Object.entries(options).map(([value, words]) => h("option", { value, selected: value === get(path) }, words))), help));

  /** A checkbox that shows `details()` while it is ticked. */
  function optional(path, label, help, { on, off, changed }, details) {
    if (!can(path.split(".")[0])) return null;
    const inner = h("div.nested.stack");
    const draw = (shown) => { inner.hidden = !shown; fill(inner, shown && details()); };
    const shown = Boolean(get(path)?.length ?? get(path));
    draw(shown);
    return h("div", choice(label, { checked: shown, onchange({ target }) { set(path, target.checked ? on : off); changed?.(); draw(target.checked); } }, help), inner);
  }

  function group(title, open, ...content) {
    const parts = content.flat().filter(Boolean);
    return parts.length > 0 && h("details.panel", { open }, h("summary", title), h("div.stack", parts));
  }

  const pair = (...fields) => fields.some(Boolean) && h("div.pair", fields);

  function knownAnswers() {
    const status = h("span.help", { role: "status" });
    const draw = () => (status.textContent = config.checks.items?.length ? `${plural(config.checks.items.length, "check")} of your own.` : "Built-in checks are used, unless you upload columns text and corrected.");
    draw();
    return h("div.actions", filePicker("Upload known answers", async (file) => { set("checks.items", (await upload("known", file)).items); draw(); }), status);
  }

  const prolific = h("div.stack");
  const drawProlific = () => {
    prolific.hidden = config.access !== "prolific";
    fill(prolific, pair(text("prolific.participant_param", "Participant parameter"), text("prolific.study_param", "Study parameter"), text("prolific.session_param", "Session parameter")));
  };
  drawProlific();

  return h("div.stack",
    group("The task", true,
      text("title", "Title that participants see", null, { placeholder: ranking ? "Rank the texts" : "Correct the texts" }),
      ranking && when("criteria", () => criteria(config, questions)),
      ranking && tick("ties", "Allow ties"),
      !ranking && optional("labels", "Ask for a label too", null, { on: knownLabels.length > 1 ? knownLabels : ["negative", "neutral", "positive"], off: [] }, () =>
        field("Labels, with commas between", h("input", { type: "text", required: true, value: config.labels.join(", "), oninput: ({ target }) => set("labels", target.value.split(",").map((label) => label.trim()).filter(Boolean)) }))),
      pair(number("per_item", "Judgments per item", "Each from a different person.", { required: true }), number("per_person", "Items per person", "Empty: no limit."))),
    group("Instructions and consent", false,
      text("instructions", "Instructions", "Empty: built-in guidelines.", { rows: 4 }),
      text("consent", "Consent text", "Empty: consent is not asked.", { rows: 4 }),
      !ranking && when("examples", () => examples(config))),
    group("Recruiting and Prolific", false,
      pick("access", "Who can join", { open: "Anyone with the link", invitation: "Only people with a personal invitation", prolific: "People sent by Prolific" }, null, drawProlific),
      can("prolific") && prolific,
      pair(text("completion.code", "Completion code"), text("completion.no_consent_code", "Code for no consent"), text("completion.failed_code", "Code for failed checks")),
      text("completion.return_url", "Return link", "{code} is filled in. Empty: Prolific’s, if people come from there.")),
    group("Quality checks", false,
      tick("practice", "Start with a practice item", "It does not count, and the participant gets feedback."),
      optional("checks.every", "Mix in attention checks", "Failing them raises a flag. Only you exclude anyone.", { on: DEFAULT_SPACING, off: 0, changed: () => set("checks.items", []) }, () =>
        [number("checks.every", "Items per check", null, { required: true }), !ranking && knownAnswers()]),
      optional("repeat_every", "Show some items twice", "To see whether people agree with themselves.", { on: DEFAULT_SPACING, off: 0 }, () =>
        number("repeat_every", "Items per repeat", null, { required: true })),
      pair(number("min_seconds", "Too fast, in seconds an item", "Empty: Textloop judges it.", { min: 0, step: "any" }),
        number("lease_minutes", "Minutes before an idle item is handed on", null, { required: true, min: 0.1, step: "any" }))),
    group("Items", false,
      ranking && pick("identical", "When systems wrote the same text", { merge: "Show it once and rank them equal", drop: "Leave the item out" }),
      !ranking && tick("mask", "Mask handles, e-mail addresses and phone numbers"),
      !ranking && pick("order", "Order of work", { file: "As in the file", uncertain: "Those the classifier is least sure of first" }),
      !ranking && classifiers.length > 0 && pick("classifier", "Classifier for that order", Object.fromEntries(classifiers.map((name) => [name, name])))));
}

/** Rows of inputs that can be added and removed. */
function repeated(legend, noun, entries, { blank, least, inputs }) {
  const rows = h("div.stack.tight");
  function draw() {
    fill(rows, entries.map((entry, index) => h("div.repeated", inputs(entry, index + 1),
      h("button.quiet", { "aria-label": `Remove ${noun} ${index + 1}`, disabled: entries.length <= least, onclick() { entries.splice(index, 1); draw(); } }, "✕"))));
  }
  function add() {
    entries.push({ ...blank });
    draw();
    rows.lastChild.firstChild.focus();
  }
  draw();
  return h("fieldset", h("legend", legend), rows, h("button.quiet.small", { onclick: add }, `+ Add ${noun}`));
}

function criteria(config, questions) {
  const element = repeated("Criteria, each with the question that participants read", "criterion", config.criteria, {
    blank: { name: "", question: "" },
    least: 1,
    inputs(criterion, number) {
      const usual = () => (Object.hasOwn(questions, criterion.name) ? questions[criterion.name] : `Which text is best for ${criterion.name || "…"}?`);
      const question = h("input.long", { type: "text", value: criterion.question, placeholder: usual(), "aria-label": `Question ${number}`, oninput: () => (criterion.question = question.value) });
      function rename({ target }) {
        criterion.name = target.value.trim();
        question.placeholder = usual();
      }
      return [h("input", { type: "text", required: true, list: "tl-criteria", value: criterion.name, placeholder: "Name", "aria-label": `Criterion ${number}`, oninput: rename }), question];
    },
  });
  element.append(h("datalist", { id: "tl-criteria" }, Object.keys(questions).map((value) => h("option", { value }))));
  return element;
}

function examples(config) {
  return repeated("Examples (none: built-in ones)", "example", config.examples, {
    blank: { text: "", corrected: "", note: "" },
    least: 0,
    inputs: (example, number) => Object.entries({ text: "Text", corrected: "Correction", note: "Note" }).map(([key, words]) =>
      h("input", { type: "text", required: key !== "note", value: example[key], placeholder: words, "aria-label": `${words} of example ${number}`, oninput: ({ target }) => (example[key] = target.value) })),
  });
}

/** A form whose invalid fields are unfolded, since the browser cannot point at a hidden one. */
export function unfolding(form) {
  form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
  return form;
}
