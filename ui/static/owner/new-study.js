// Making a study: a file, its settings, a look at it as a participant, and the launch.

import { choice, field, fill, h, plural } from "../pages/dom.js";
import { editor, instructions } from "../participant/screens.js";
import { call, upload } from "./api.js";
import { itemChooser } from "./items.js";
import { acting, count, figure, filePicker, section, studyHash } from "./parts.js";
import { settingsForm, unfolding } from "./settings.js";

const STEPS = ["File", "Settings", "Preview and launch"];
const KINDS = {
  ranking: ["Rank outputs", "People order the texts that several systems wrote for one source.", "A source, with a column or a row for each system. Or articles alone, for Textloop’s systems to summarize.", "summaries.csv"],
  correction: ["Correct texts", "People rewrite noisy text, such as tweets, as correct English.", "A text in each row. With a label too, you can train a classifier on the result.", "tweets.csv"],
};

/** Kept until the launch, so that a look at another page does not cost her what she has typed. */
let unfinished;

export async function newStudyView(view, signal) {
  document.title = "New study · Textloop";
  unfinished ??= new Wizard(await call("GET", "choices"));
  Object.assign(unfinished, { view, signal }).chooseFile();
}

class Wizard {
  kind = "ranking";
  name = "";

  constructor(choices) {
    this.choices = choices;
  }

  get config() {
    return this.choices.defaults[this.kind];
  }

  #step(index, ...content) {
    if (this.signal.aborted) return;
    const heading = h("h1", { tabindex: -1 }, "New study");
    const steps = h("ol.trail", STEPS.map((words, each) => h("li", { "aria-current": each === index ? "step" : null }, `${each + 1}. ${words}`)));
    fill(this.view, h("div.actions", heading, h("span.spacer"), steps), content);
    heading.focus();
  }

  chooseFile() {
    const [, , expected, example] = KINDS[this.kind];
    const kinds = h("fieldset.pair", { "aria-label": "Kind of study" }, Object.entries(KINDS).map(([kind, [words, help]]) =>
      h("div.panel.kind", choice(h("b", words), { type: "radio", name: "kind", value: kind, checked: kind === this.kind, onchange: acting(() => this.#changeKind(kind)) }, help))));
    const useExample = acting(async () => {
      const response = await fetch(new URL(`examples/${example}`, import.meta.url));
      await this.#read(new File([await response.blob()], `invented-${example}`));
    });
    const drop = h(this.file ? "div.drop.filled" : "div.drop", {
      ondragover: (event) => event.preventDefault(),
      ondrop(event) {
        event.preventDefault();
        const [file] = event.dataTransfer.files;
        if (file) acting(() => this.#read(file))();
      },
    }, this.file ? [h("b", this.file.name), filePicker("Choose another file", (file) => this.#read(file))] : [
      h("p", expected),
      h("div.actions", filePicker("Choose a file", (file) => this.#read(file), { primary: true }), h("button.quiet", { onclick: useExample }, "Try an invented example")),
      h("p.help", "Or drop it here: CSV, TSV, Excel, JSON, JSON Lines or text, up to 100 MB."),
    ]);
    this.#step(0, kinds, drop, this.file && [
      section("Are the columns right?", this.chooser.element),
      h("div.actions.end.pinned", h("button.primary", { onclick: acting(() => this.#confirmColumns()) }, "Next")),
    ]);
  }

  async #changeKind(kind) {
    this.kind = kind;
    const { file } = this;
    this.file = undefined;
    this.chooseFile();
    if (file) await this.#read(file);
    this.view.querySelector("input[name=kind]:checked")?.focus();
  }

  async #read(file) {
    this.guess = await upload("layout", file, { kind: this.kind });
    if (this.name === "" || this.name === this.suggestedName) this.name = this.suggestedName = this.guess.name;
    this.file = file;
    this.chooser = itemChooser({ kind: this.kind, file, guess: this.guess, summarizers: this.choices.summarizers });
    this.chooseFile();
  }

  async #confirmColumns() {
    this.items = await this.chooser.confirm(this.signal);
    if (this.items) this.chooseSettings();
  }

  chooseSettings() {
    const labelColumn = this.items.layout?.label;
    const knownLabels = this.guess.labels[labelColumn] ?? [];
    const name = h("input", { type: "text", required: true, value: this.name, oninput: () => (this.name = name.value.trim()) });
    this.#step(1, unfolding(h("form.stack.narrow", { onsubmit: acting(() => this.preview()) },
      field("Name", name, "For you and for commands. Participants do not see it."),
      settingsForm(this.config, { ...this.choices, knownLabels }),
      h("div.actions.pinned", h("button", { onclick: () => this.chooseFile() }, "Back"), h("span.spacer"), h("button.primary", { type: "submit" }, "Preview")))));
  }

  get #plan() {
    return { name: this.name, config: this.config, layout: this.items.layout };
  }

  async preview() {
    const { intake, intro, tasks, people, power } = await upload("preview", this.items.file, this.#plan);
    const launch = acting(async () => {
      const { name } = await upload("studies", this.items.file, this.#plan);
      unfinished = undefined;
      location.hash = studyHash(name);
    });
    this.#step(2,
      h("div.figures",
        figure("Items", count(intake.items), intake.systems.length > 0 && `${plural(intake.systems.length, "system")}: ${intake.systems.join(", ")}`),
        figure("Judgments to collect", count(intake.items * this.config.per_item), `${this.config.per_item} for each item`),
        figure("People needed", `at least ${count(people)}`),
        power && figure("Smallest difference it can detect", power.detectable_difference?.toFixed(2) ?? "none", "in mean rank, by simulation")),
      power && h("p.help", power.summary),
      power?.warnings.map((warning) => h("p.notice.warn", warning)),
      intake.notes.map((note) => h("p.notice", note)),
      h("div.actions", h("button", { onclick: () => this.chooseSettings() }, "Back"), h("span.spacer"), h("button.primary", { onclick: launch }, "Launch")),
      rehearsal(intro, tasks));
  }
}

/** The participant's own screens over the first items, with nothing stored. */
function rehearsal(study, tasks) {
  const stage = h("div.stage");
  function show(index, focus) {
    const screen = editor({ task: tasks[index], study, onDraft() {}, onSend: () => show((index + 1) % tasks.length, true) });
    fill(stage, screen.element);
    if (focus) screen.focus();
  }
  show(0, false);
  return section("As a participant will see it",
    h("details", h("summary", study.consent ? "Instructions and consent" : "Instructions"), h("div.stack", instructions(study), study.consent && h("p.notice.text", study.consent))),
    stage, h("p.help", "Try it: nothing here is stored."));
}
