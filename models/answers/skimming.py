"""Reading a short document in two rounds, so that a clear answer spares the encoder most of the other sentences.

The counted cues give each sentence an expected logit. The likeliest few are read first. The others are read only if
they could still beat the best of those, so a document without a clear answer is read whole.
"""

from collections.abc import Sequence

import numpy as np

from textloop.models.answers.context import refers_back
from textloop.models.answers.designs import READER
from textloop.models.answers.pairs import PairStates, pair_encoder
from textloop.models.answers.selector import Prepared, Selector
from textloop.models.xnet.vectors import Floats

FIRST_ROUND = 4  # sentences
SCALE, OFFSET = 4.9, -2.7
"""The network's usual logit, given the part of it that comes from the counted cues."""
REACH = 5.0
"""How far above its expected logit a sentence may turn out to be."""


def skim(selector: Selector, question: str, sentences: Sequence[str]) -> tuple[Prepared, Floats]:
    """The sentences that are worth reading, and the network's logit for each of them."""
    assert selector.base and selector.reader
    encoder, cues = pair_encoder(selector.base), selector.count(question, sentences)
    weights = dict(zip(selector.reader.cues, selector.reader.cue_weights, strict=True))
    own = SCALE * np.sum([weights[name] * values for name, values in cues.items()], axis=0, dtype=float) + OFFSET
    # "It came to $14 million" may share no word with the question, and lean on the sentence before it.
    expected = np.where([*map(refers_back, sentences)], np.maximum(own, np.append(own[0], own[:-1])), own)
    likeliest = np.argsort(-expected, kind="stable")
    rounds: list[Floats] = []

    def read(start: int, stop: int) -> tuple[Prepared, Floats]:
        rounds.append(encoder.read(question, [sentences[at] for at in likeliest[start:stop]]).rows)
        order = np.argsort(likeliest[:stop])
        chosen = Prepared(cues, None, likeliest[order], expected)
        prepared = selector.describe(question, sentences, chosen, PairStates(np.concatenate(rounds)[order]))
        return prepared, selector.inputs(prepared)[READER]

    prepared, logits = read(0, FIRST_ROUND)
    rivals = int((expected + REACH > logits.max()).sum())
    return read(FIRST_ROUND, rivals) if rivals > FIRST_ROUND else (prepared, logits)
