"""What each answer system is made of. All end in one logistic layer, which makes their scores probabilities."""

from dataclasses import dataclass

from textloop.models.xnet.settings import EncoderKind

READER = "reader"
"""The network's logit, as an input of the logistic layer."""
LEAD = "lead"
"""How far that logit is ahead of all the other sentences' together."""
FIRST_PASS = "first_pass"

RELEVANCE = ("relevance", "relevance_gap")
ALIGNMENT = ("alignment", "weakest_alignment")
OVERLAP = ("word_count", "idf", "isf", "local_isf", "coverage", "coverage_gap", "local_coverage", "phrases")
ANSWER_TYPE = ("wants_date", "wants_number", "wants_person", "wants_place", "wants_reason", "wants_definition")
FORM = ("length", "complete", "novelty", "defines")
PLACE = ("first", "place")
COVER = ("cover", "cover_gap", "cover_even", "cover_weakest", "cover_setting", "document_cover")
CONTEXT = (
    *("before", "after", "borrowed", "borrowed_far", "foretold", "leaning", "setting_before", "names_next"),
    *("follows", "follows_later", "explains", "explains_later", "passage", "topic", "wide_topic", "size"),
)
MANNER = ("quotes", "feels", "opens_short", "opens_defining")
NEIGHBOURS = ("relevance_before", "relevance_after", "best_before", "best_two_before", "best_after", "best_earlier")
SEQUELS = ("sequel", "setting", "reason_after", "reason_before")

COUNTED = OVERLAP + ANSWER_TYPE + FORM + PLACE + COVER + CONTEXT + MANNER
"""What the first pass goes by."""
IN_PASSAGE = ("in_passage", "in_passage_gap")
ENCODED = RELEVANCE + ALIGNMENT + NEIGHBOURS + SEQUELS
GATE = (READER, LEAD, "relevance", *ALIGNMENT, "cover_even", "cover_weakest", "document_cover", "size", "in_passage")
"""The best sentence's cues that tell whether the document answers at all."""

FEATURES = {
    "Cross-encoder": RELEVANCE + ALIGNMENT,
    "Reading in context": IN_PASSAGE,
    "Matching words": (*OVERLAP, *COVER, FIRST_PASS),
    "Context": (*CONTEXT, *NEIGHBOURS, *SEQUELS),
    "Kind of answer": (*ANSWER_TYPE, "quotes", "feels"),
    "Length and form": FORM,
    "Position": (*PLACE, "opens_short", "opens_defining"),
    "XNet's reading": (READER, LEAD),
}
"""The cues in the groups that a score is explained by."""


@dataclass(frozen=True)
class Design:
    """`inputs` go to the logistic layer, `cues` to the network. A system without an `encoder` has no network."""

    description: str
    inputs: tuple[str, ...] = (READER,)
    encoder: EncoderKind | None = None
    cues: tuple[str, ...] = ()
    reads_document: bool = True
    top_k: int | None = None
    shortlists: bool = False
    """Whether it has a first pass, a passage reader, and a gate."""


_ALL_CUES = RELEVANCE + ALIGNMENT + OVERLAP + ANSWER_TYPE + FORM + PLACE

DEFAULT = Design(
    "XNet with word overlap, each sentence's context and the kind of answer",
    (READER, LEAD),
    "pretrained",
    (*COUNTED, *ENCODED, *IN_PASSAGE, FIRST_PASS),
    shortlists=True,
)
DESIGNS = {
    "xnet-plus": DEFAULT,
    "xnet-short": Design("XNet with word overlap and the kind of answer", encoder="pretrained", cues=_ALL_CUES),
    "lrxnet": Design(
        "A logistic ensemble of XNet, the cross-encoder and word overlap",
        (READER, "relevance", "idf", "isf", "local_isf", "length"),
        "pretrained",
        _ALL_CUES,
    ),
    "xnet": Design("Reads the whole document, attending to the question", encoder="pretrained", cues=RELEVANCE),
    "xnet-topk": Design("XNet among the five sentences of highest ISF", encoder="pretrained", cues=RELEVANCE, top_k=5),
    "cross-encoder": Design("MiniLM trained on MS MARCO; reads each sentence alone", ("relevance",)),
    "paircnn": Design("A CNN that reads each sentence alone", encoder="cnn", cues=("length",), reads_document=False),
    "local-isf": Design("Shared words, weighted by rarity in this document", ("local_isf",)),
    "isf": Design("Shared words, weighted by rarity in the training sentences", ("isf",)),
    "weighted-word-count": Design("Shared content words, weighted by rarity", ("idf",)),
    "word-count": Design("The number of shared content words", ("word_count",)),
}
