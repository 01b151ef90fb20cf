from models.classification.cleaning import clean
from models.classification.spelling import Speller, build_lexicon


def test_cleaning_spells_out_what_word_pieces_cannot_read():
    tweet = "@ann sooooo good 😍😍 &amp; #BestDayEver http://example.org/x mail@example.org 1000"
    assert clean(tweet) == "soo good smiling face with heart-shaped eyes & Best Day Ever mail@example.org 1000"


def test_the_lexicon_holds_recurring_words_commonest_first():
    assert build_lexicon(["Good bad"] * 3 + ["bad once"]) == ("bad", "good")


def test_an_unknown_word_becomes_the_commonest_word_one_edit_away():
    speller = Speller(["terrible", "love", "live"], lambda word: False)
    assert speller.mend("Terrbile, I lve it; xyzzy") == "terrible, I love it; xyzzy"


def test_known_words_and_their_inflections_are_not_mended():
    speller = Speller(["brooks", "flawless", "love"], {"crook", "law", "dove"}.__contains__)
    assert speller.mend("lawless crooks dove") == "lawless crooks dove"
