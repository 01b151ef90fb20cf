import json
from pathlib import Path

import pytest

from tests.browser.material import ARTICLE
from textloop.models.answers.pairs import PairEncoder
from textloop.models.answers.passages import LONGEST, PassageReader
from textloop.models.answers.query import Query
from textloop.models.answers.systems import SYSTEMS
from textloop.models.sentences import split

EXAMPLES = json.loads((Path(__file__).parents[3] / "ui/demo/documents.json").read_bytes())

# question: words of the sentence that answers it
ANSWERS = {
    "How long will the bridge be shut?": "six weeks",
    "How much traffic uses the bridge?": "14,000",
    "How many people does the ferry hold?": "sixty people",
    "Who first saw the damage?": "a diver",
    "What caused the rust?": "road salt",
    "What is the price of the repair?": "2.4 million",
    "What do the traders want from the council?": "halve their rent",
    "When will lessons begin at the school?": "half an hour later",
    "What is the penalty for finishing late?": "12,000 pounds",
    "What could delay the work?": "Floods",
}


@pytest.fixture(scope="module")
def default():
    return SYSTEMS.load()


@pytest.fixture(scope="module")
def with_context():
    return SYSTEMS.load("xnet-long")


def best(ranking):
    return ranking.sentences[ranking.scores.index(max(ranking.scores))].text


def right(system):
    rankings = system.predict([Query.of(question, ARTICLE) for question in ANSWERS])
    return sum(words in best(ranking) for ranking, words in zip(rankings, ANSWERS.values(), strict=True))


def test_both_models_of_the_default_keep_a_floor_that_word_overlap_misses(default, with_context):
    assert min(right(default), right(with_context)) >= 7 > right(SYSTEMS.load("local-isf"))


def test_no_answer_is_offered_from_an_unrelated_document(default):
    rankings = default.predict([Query.of(question, EXAMPLES[1]["text"]) for question in ANSWERS])
    assert [ranking.answer for ranking in rankings] == [None] * len(ANSWERS)


@pytest.mark.parametrize(
    ("question", "sentences"),
    [
        (
            "How much did the library cost?",
            ["A new library opened in May.", "It cost $9 million.", "A pool cost more."],
        ),
        (
            "Where was Ines Moreau born?",
            ["Ines Moreau is a chemist.", "She was born in Lyon.", "Tom was born in Oslo."],
        ),
    ],
)
def test_a_sentence_that_names_its_subject_by_a_pronoun_is_offered(default, with_context, question, sentences):
    for system in (default, with_context):
        assert system.predict([Query.of(question, sentences)])[0].answer == 1


@pytest.mark.parametrize(("thing", "answer"), [("library", 1), ("bridge", 3)])
def test_the_sentence_before_decides_between_two_that_read_alike(default, with_context, thing, answer):
    sentences = ["A library opened in May.", "It cost $9 million.", "A bridge opened in June.", "It cost $4 million."]
    for system in (default, with_context):
        assert best(system.predict([Query.of(f"How much did the {thing} cost?", sentences)])[0]) == sentences[answer]


@pytest.mark.parametrize("odd", ["\u200b", "word " * LONGEST, "[SEP] [CLS]"])
def test_a_sentence_with_no_tokens_or_too_many_does_not_spoil_its_neighbours(default, with_context, odd):
    query = Query.of("When was the mill built?", [odd, "The mill was built in 1790.", odd, "Rain fell."])
    for system in (default, with_context):
        (ranking,) = system.predict([query])
        assert best(ranking) == "The mill was built in 1790."
        assert all(0 <= score <= 1 for score in ranking.scores)


def test_the_default_explains_a_short_document_by_its_context_too(default):
    sentences = ["A new library opened in May.", "It cost $9 million.", "Rain fell."]
    parts = default.predict([Query.of("How much did the library cost?", sentences)])[0].evidence["Reading in context"]
    assert parts[1] > max(parts[0], parts[2])


def test_the_encoder_reads_a_fifteenth_of_a_long_document_and_the_answer_is_among_them(default, monkeypatch):
    counts, read = [], PairEncoder.read
    monkeypatch.setattr(PairEncoder, "read", lambda self, q, texts: counts.append(len(texts)) or read(self, q, texts))
    filler = [f"Crate {number} was moved to shelf {number * 7} and left there." for number in range(500)]
    sentences = [*filler[:400], *(sentence.text for sentence in split(ARTICLE)), *filler[400:]]
    (ranking,) = default.predict([Query.of("How much traffic uses the bridge?", sentences)])
    assert counts == [len(sentences) // 15]
    assert "14,000" in sentences[ranking.answer]
    assert len(ranking.scores) == len(sentences)
    assert min(ranking.scores) > 0


def search_results(count):
    return [f"The mill at Stoke number {number} was built of stone and painted white." for number in range(count)]


def test_among_search_results_a_sentence_is_scored_without_its_neighbours(default):
    rival = "The mill at Ashby was built again in 1850."
    sentences = [*search_results(40), rival, "The mill at Ashby was built in 1790."]
    question = "When was the mill at Ashby built?"
    parts = []
    for place in (1, 20, 39):
        moved = [*sentences[:place], sentences[-1], *sentences[place:-1]]
        (ranking,) = default.predict([Query.of(question, moved)])
        assert ranking.answer == place
        assert "Context" not in ranking.evidence
        parts.append(ranking.evidence["Reading in context"][place])
    assert parts == pytest.approx([parts[0]] * 3)


@pytest.fixture
def encoded(monkeypatch):
    """The texts that each of the two encoders was given."""
    pairs, passages, read, score = [], [], PairEncoder.read, PassageReader.score
    monkeypatch.setattr(PairEncoder, "read", lambda self, q, texts: pairs.extend(texts) or read(self, q, texts))
    monkeypatch.setattr(PassageReader, "score", lambda self, q, texts: passages.extend(texts) or score(self, q, texts))
    return pairs, passages


def test_search_results_are_all_encoded_and_at_most_three_are_reread(default, encoded):
    default.predict([Query.of("What was the mill built of?", search_results(12))])
    assert [len(texts) for texts in encoded] == [12, 3]


def test_a_clear_answer_spares_the_encoder_most_of_a_short_document(default, encoded):
    (ranking,) = default.predict([Query.of("How many people does the ferry hold?", ARTICLE)])
    pairs, passages = encoded
    assert "sixty people" in ranking.sentences[ranking.answer].text
    assert len(pairs) < len(ranking.sentences) / 2
    assert not passages
    read = [score for score, each in zip(ranking.scores, ranking.sentences, strict=True) if each.text in pairs]
    assert sorted(ranking.scores)[-len(read) :] == sorted(read)
    assert min(ranking.scores) > 0


def test_without_a_clear_answer_each_sentence_is_encoded_once(default, encoded):
    query = Query.of("Who composed the opera?", ARTICLE)
    assert default.predict([query])[0].answer is None
    assert sorted(encoded[0]) == sorted(query.texts)


def test_an_answer_that_shares_no_word_with_the_question_beats_five_sentences_that_do(default):
    echoes = [f"The doctor {did}." for did in ("smiled", "sat down", "wore a coat", "drank tea", "left at noon")]
    rest = ["Rain fell all day.", "A bus went by.", "Physicians are paid a salary of $200,000 a year."]
    assert best(default.predict([Query.of("How much does a doctor earn?", echoes + rest)])[0]) == rest[-1]


def test_a_folder_from_before_the_first_pass_and_the_gate_keeps_its_scores():
    query = Query.of("When was the mill built?", ["The mill stands by a stream.", "It was built in 1790."])
    assert SYSTEMS.load("lrxnet").predict([query])[0].scores == pytest.approx([0.013, 0.918], abs=0.02)
