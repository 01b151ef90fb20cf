// What the summary and answer widgets share. Text only ever enters the page as text nodes.

export function make(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// The document with its own spacing; `draw` makes the node for one sentence.
export function inPlace(sentences, draw) {
  const page = make("div", "reader-page");
  Object.assign(page, { tabIndex: 0, role: "region", ariaLabel: "The document, with each sentence's score" });
  sentences.forEach((sentence, index) => {
    page.append(/\n\s*\n/.test(sentence.gap) ? make("span", "reader-break", "\n") : sentence.gap, draw(sentence, index));
  });
  return page;
}

// The label is drawn by CSS, so that copying or searching the document does not pick it up.
export function badge(label, explanation) {
  const node = make("span", "reader-badge");
  node.dataset.label = label;
  node.title = explanation;
  return node;
}

// On a narrow screen the result lies below the form.
export function reveal(element) {
  if (element.getBoundingClientRect().top > 0.6 * innerHeight) element.scrollIntoView({ behavior: "smooth" });
}
