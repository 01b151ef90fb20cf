// One or two summaries side by side, each above its document with the chosen sentences marked.
import { badge, inPlace, make, reveal } from "./reader.js";

const HINT = "Paste a document or try an example. The chosen sentences will be marked in place.";
const ROUGE = { rouge1: "ROUGE-1", rouge2: "ROUGE-2", rougeL: "ROUGE-L" };

function pieceNames(external) {
  let captions = 0;
  return external.map(({ kind }) => (kind === "caption" ? `caption ${++captions}` : kind));
}

function sentenceNode({ text, score, selected, attention }, names) {
  let label = score.toFixed(2);
  let explanation = `Score ${label}`;
  if (attention) {
    explanation += `; ${Math.round(100 * attention.weight)}% of its attention went to the ${names[attention.piece]}`;
    if (names.length > 1) label += ` ${names[attention.piece]}`;
  }
  return make("span", "", make(selected ? "mark" : "span", "", text), badge(label, explanation));
}

function rougeLine(scores) {
  const points = (value) => (100 * value).toFixed(1);
  const parts = Object.entries(ROUGE).map(
    ([kind, name]) => `${name} ${points(scores[`${kind}_f1`])} (${points(scores[`${kind}_recall`])})`,
  );
  return make("p", "reader-note summary-rouge", `F1 (recall): ${parts.join(" · ")}`);
}

function panel(view) {
  const names = pieceNames(view.external);
  const summary = make("p", "reader-card summary-text", view.summary);
  summary.tabIndex = 0;
  const node = make("section", "reader", make("h2", "", view.system, make("span", "reader-note", ` ${view.words} words`)), summary);
  if (view.rouge) node.append(rougeLine(view.rouge));
  if (!view.sentences.length) {
    node.append(make("p", "reader-note", "This system writes its own sentences. Check them against the document."));
    return node;
  }
  node.append(inPlace(view.sentences, (sentence) => sentenceNode(sentence, names)));
  if (names.length) {
    const pieces = view.external.map(({ text }, index) => make("p", "", make("b", "", `${names[index]}: `), text));
    const lead = make("p", "", "Each sentence shows its score. It attended to:");
    node.append(Object.assign(make("div", "reader-note summary-external", lead, ...pieces), { tabIndex: 0 }));
  }
  return node;
}

export function mount({ element }) {
  return (views) => {
    element.replaceChildren(...(views?.map(panel) ?? [make("div", "reader", make("p", "reader-note", HINT))]));
    if (views) reveal(element);
  };
}
