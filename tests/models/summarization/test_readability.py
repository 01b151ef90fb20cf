from dataclasses import replace

import pytest

from textloop.backend.tasks.summarize.view import summary_view
from textloop.models.summarization.document import Document, Length
from textloop.models.summarization.readability import Dependencies, headings, quotations
from textloop.models.summarization.systems import SYSTEMS

STORY = """Harbour bridge to close for repairs

The harbour bridge will close for repairs from May, the city council said on Monday.

Rust in the harbour bridge

Chief engineer Mara Lind found the damage in March. 'The harbour bridge is rusting. \
We must close the bridge for repairs. The drivers' union agrees. It cannot wait,' Lind said.

But the harbour bridge repairs will cost the city council nine million. \
Ferries will run every ten minutes until autumn. Lind said that cyclists can use the old footpath."""


@pytest.mark.parametrize(
    ("texts", "continues", "broken"),
    [
        (['"One.', "Two.", 'Three," she said.', "Four."], [1, 2], []),
        (["“One.", "Two.”", "It's Jo's."], [1], []),
        (["'The workers' pay is low.", "It's unfair,' he said.", "The bosses' pay is not."], [1], []),
        (['"A first paragraph.', '"A second one."'], [], [0]),
        (["It was the '90s.", 'He left," she said.'], [], [1]),
        (['(Wire)"The Late Hour" has a new host.', "He starts in May."], [], []),
        (["„Eins.", "Zwei“, sagte er."], [1], []),
    ],
)
def test_a_quotation_is_followed_across_its_sentences(texts, continues, broken):
    assert [found.nonzero()[0].tolist() for found in quotations(texts)] == [continues, broken]


def test_headings_are_found_unless_no_line_has_a_stop():
    assert headings(Document.of(STORY)).nonzero()[0].tolist() == [0, 2]
    assert not headings(Document.of("Buy milk\n\nCall the bank\n\nWater the plants")).any()


def test_a_surname_needs_its_full_name_earlier_in_the_summary():
    needs = Dependencies.of(Document.of(STORY))
    assert (needs.strangers([1, 10]), needs.strangers([3, 10])) == (1, 0)


@pytest.mark.parametrize("length", [Length(1), Length(2), Length(3), Length(5), Length(words=25)])
def test_a_summary_has_no_heading_no_half_quotation_and_does_not_open_by_pointing_back(length):
    (summary,) = SYSTEMS.load().predict([Document.of(STORY, length=length)])
    chosen = {at for at, each in enumerate(summary.sentences) if each.selected}
    assert chosen.isdisjoint({0, 2})
    assert len(chosen & {4, 5, 6, 7}) in (0, 4)
    assert not summary.text.startswith("But")
    assert length.words or len(chosen) == length.sentences


def test_a_document_that_is_one_long_quotation_still_gets_a_summary():
    text = '"The ferry is late. Rain is coming. Nobody has an umbrella. We should walk. The bridge is open."'
    assert sum(each.selected for each in SYSTEMS.load().predict([Document.of(text)])[0].sentences) == 3


def test_a_number_counts_as_a_word_but_a_list_number_does_not():
    document = Document.of("The poet Ada Ruiz has died.\n\nRuiz was 80.\n\n3. Why not?")
    assert Dependencies.of(document).usable.tolist() == [True, True, False]


NEWS = "The harbour bridge will close on Monday. Ferries will run until autumn."


@pytest.mark.parametrize(
    "dateline", ["(CNN)", "Fall River, Massachusetts  (CNN)", "LONDON (Reuters) - ", "New Delhi, Jul 26 (PTI) — "]
)
def test_a_dateline_is_left_out_of_the_summary_and_stays_among_the_sentences(dateline):
    text = dateline + NEWS
    (summary,) = SYSTEMS.load().predict([Document.of(text)])
    assert summary.text == NEWS == " ".join(each.sentence.text for each in summary.sentences if each.selected)
    assert [each.selected for each in summary.sentences] == [False, True, True]
    spans = [text[each.sentence.start : each.sentence.end] for each in summary.sentences]
    assert spans == [dateline.strip(), "The harbour bridge will close on Monday.", "Ferries will run until autumn."]


@pytest.mark.parametrize(
    "text",
    [
        "Andhra Pradesh (AP) Chief Minister Rao opened the bridge.",
        "Aspirin (ASA) - A drug that eases pain.",
        "Paris (CNN)It is a grim task for the rescuers.",
        "The Associated Press (AP), a news agency, was founded in 1846.",
    ],
)
def test_what_may_be_needed_is_not_taken_for_a_dateline(text):
    assert SYSTEMS.load().predict([Document.of(text)])[0].text == text


def test_the_page_marks_the_sentences_after_a_dateline_in_their_places():
    shown = summary_view(SYSTEMS.load(), Document.of("(CNN)" + NEWS))["sentences"]
    assert "".join(each["gap"] + each["text"] for each in shown) == "(CNN)" + NEWS
    assert " ".join(each["text"] for each in shown if each["selected"]) == NEWS


def test_a_folder_from_before_these_rules_keeps_its_datelines():
    system = SYSTEMS.load()
    older = replace(system, preference=replace(system.preference, readable=False))
    assert older.predict([Document.of("(CNN)" + NEWS)])[0].text == "(CNN)" + NEWS
