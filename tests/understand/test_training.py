from random import Random

import pytest

from bot.errors import KyunError
from bot.understand.classifier import classifier
from bot.understand.corpus import corpus_files, read_patterns
from bot.understand.features import features_of
from bot.understand.lexicon import lexicon
from bot.understand.parsing import Parser
from bot.understand.training import source_digest, train


def patterns(tmp_path, text):
    (tmp_path / "corpus.txt").write_text(text, "utf-8")
    return list(read_patterns([tmp_path / "corpus.txt"]))


def test_the_compiled_classifier_is_not_stale():
    assert classifier().source == source_digest(), "Run: python -m bot.understand.training"


def test_every_pattern_spins_to_plain_text():
    random = Random(1)
    spun = [pattern.spin(random) for files in corpus_files() for pattern in read_patterns(files)]
    assert len(spun) > 1_000
    assert not [text for text in spun if set(text) & set("{}|@")]


def test_a_pattern_gives_each_of_its_choices(tmp_path):
    [pattern] = patterns(tmp_path, "@way = way|{short|} route\n[how quickest]\nbest {@way}")
    random = Random(0)
    assert {pattern.spin(random) for _ in range(50)} == {"best way", "best route", "best short route"}
    assert pattern.names == ("how", "quickest")


@pytest.mark.parametrize(
    ("text", "problem"), [("[wy]\nwhy", "Did you mean 'why'"), ("why", "label"), ("[why]\n{a|b", "braces")]
)
def test_a_faulty_corpus_is_refused(tmp_path, text, problem):
    with pytest.raises(KyunError, match=problem):
        patterns(tmp_path, text)


def test_training_learns_new_sentences(demo, tmp_path):
    text = (
        "[why]\n{warum|wieso} {abgelehnt|nicht}\nwarum denn\n[quit]\n{tschuess|ade} {jetzt|dann}\ntschuess du"
    )
    trained = train([patterns(tmp_path, text)])
    parser = Parser(demo.schema, trained.vocabulary)
    for sentence, label in (("warum jetzt nicht", "why"), ("ade tschuess", "quit")):
        margins = trained.margins(features_of(parser.parse(sentence, None).items, asked=False))
        assert trained.labels[margins[: len(trained.labels)].argmax()] == label


@pytest.mark.parametrize(
    "spellings",
    [("hazaar", "hajar", "हज़ार"), ("kitna", "kitnaa", "कितना"), ("nahi", "nhi", "नहीं"), ("loan", "लोन")],
)
def test_spellings_share_a_key(spellings):
    assert len({lexicon().phrase(word) for word in spellings}) == 1


@pytest.mark.parametrize("words", [("kaam", "kam"), ("saath", "saat"), ("aage", "age"), ("aap", "app")])
def test_different_words_stay_apart(words):
    assert len({lexicon().phrase(word) for word in words}) == 2
