// What changed between two texts, word by word.

import { h } from "./dom.js";

const WORD = /\s+|[\p{L}\p{N}\p{M}_'’@#]+|[^\s]/gu;

/** Split into words and marks; each remembers the space before it. */
function words(text) {
  const found = [];
  let space = "";
  for (const [piece] of text.matchAll(WORD)) {
    if (/^\s/.test(piece)) space = piece;
    else {
      found.push({ word: piece, space });
      space = "";
    }
  }
  return found;
}

/** Runs of `{change: "same" | "removed" | "added", space, text}`, by longest common subsequence. */
export function wordDiff(before, after) {
  const old = words(before);
  const fresh = words(after);
  const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(fresh.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      common[i][j] = old[i].word === fresh[j].word ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const runs = [];
  function add(change, { word, space }) {
    const last = runs.at(-1);
    if (last?.change === change) last.text += space + word;
    else runs.push({ change, space, text: word });
  }
  let i = 0;
  let j = 0;
  while (i < old.length || j < fresh.length) {
    if (i < old.length && old[i].word === fresh[j]?.word) {
      add("same", fresh[j++]);
      i++;
    } else if (j === fresh.length || (i < old.length && common[i + 1][j] >= common[i][j + 1])) add("removed", old[i++]);
    else add("added", fresh[j++]);
  }
  return runs;
}

/** The diff as nodes: removed words struck through, added ones underlined. */
export function showDiff(before, after) {
  const tags = { same: "span", removed: "del", added: "ins" };
  return wordDiff(before, after).flatMap(({ change, space, text }) => [space, h(tags[change], text)]);
}
