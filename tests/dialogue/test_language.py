from tests.dialogue.talk import Talk


def test_the_persons_language_is_offered_once_and_in_that_language(demo):
    talk = Talk(demo)
    text = talk("provide", values={"age": 31}, written_in="hinglish")
    assert "likh dijiye" in text
    assert text.endswith("?")
    assert "likh dijiye" not in talk("provide", values={"savings": 0}, written_in="hinglish")
    assert talk.state.language == "en"


def test_a_yes_takes_up_the_offer(demo):
    talk = Talk(demo)
    talk("provide", values={"age": 31}, written_in="hinglish")
    talk("yes")
    assert (talk.state.language, talk.asking) == ("hinglish", "employment")


def test_the_offer_does_not_steal_the_yes_to_the_read_back(demo, denied):
    talk = Talk(demo)
    talk("provide", values=denied, written_in="hinglish")
    talk("yes")
    assert (talk.state.language, talk.stage) == ("en", "decided")


def test_hindi_is_answered_in_hinglish(demo):
    for carried in ({"written_in": "hindi"}, {"wanted_language": "hindi"}):
        talk = Talk(demo)
        assert talk("language" if "wanted_language" in carried else "help", **carried).isascii()
        assert talk.state.language == "hinglish"


def test_a_chosen_language_is_kept(demo):
    talk = Talk(demo, language="hinglish")
    talk("language", wanted_language="en")
    talk("help", written_in="hindi")
    assert talk.state.language == "en"
