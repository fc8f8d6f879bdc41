"""Plays, chats and scripts give what is said, and who says it. The samples are model-written."""

import pytest
from reading import documents, refusal, spaced, texts

PLAY = """<TEI xml:id="p"><teiHeader><author><persName>Ada Ak</persName>
<idno type="wikidata">Q1</idno></author></teiHeader><text><front><castList>
<castItem>Ghost</castItem></castList></front><body><stage>A wall.</stage>
<sp who="#ghost"><speaker>GHOST</speaker><l>Swear <stage>aside</stage> it.</l></sp>
<sp who="#son"><speaker>SON</speaker><p>I do.</p></sp></body></text></TEI>"""


def test_a_play_has_no_speakers_names_or_cast_list(sh):
    [(_, label, _, text)] = documents(sh.write("play.xml", PLAY))
    assert (label, spaced(text)) == ("Ada Ak", "A wall. Swear aside it. I do.")


def test_speeches_are_labelled_by_their_speakers(sh):
    path = sh.write("play.xml", PLAY)
    found = [(name, label, spaced(text)) for name, label, _, text in documents(path, text="sp")]
    assert found == [("p:1", "ghost", "Swear it."), ("p:2", "son", "I do.")]
    assert [each[1] for each in documents(path, text="sp", label="author")] == ["Ada Ak"] * 2
    assert documents(path, id="idno")[0][0] == "Q1"
    noted = sh.write("noted.xml", PLAY.replace("I do.", "I do.<note>An oath.</note>"))
    assert texts(noted, text="sp")[1] == "I do."
    assert "no <u> element" in refusal(path, text="u")


@pytest.mark.parametrize(
    "stamp",
    [
        "26/01/2020, 4:19 pm - ",
        "1/26/20, 4:19\u202fPM - ",
        "26.01.2020 16:19 - ",
        "26.01.2020\xa016:19 \u2013 ",
        "[26.01.2020 16:19:05] ",
        "[1/26/20, 4:19:05\u202fPM] ",
        "[26.01.2020 ÖS 4:19:05] ",
    ],
)
def test_a_chat_is_its_messages(sh, stamp):
    lines = [
        'Ada created group "Plans: June"',
        "Ada Ak: When: today?\nOr later",
        "Efe: <Media omitted>",
        "Efe: \u200eimage omitted",
        "+90 555 000: Now <This message was edited>",
        "Efe: Bu mesaj silindi",
        "Efe: Cevapsız sesli arama",
        "Efe: POLL:\nOPTION: Tea (2 votes)",
    ]
    path = sh.write("chat.txt", "".join(f"{stamp}{line}\n" for line in lines))
    found = [(label, spaced(text)) for _, label, _, text in documents(path)]
    assert found == [("Ada Ak", "When: today? Or later"), ("+90 555 000", "Now"), ("Efe", "Tea")]
    assert list(map(spaced, texts(path, unit="file"))) == ["When: today? Or later Now Tea"]


def test_only_a_poll_loses_its_votes(sh):
    said = ["We won (12 votes)", "OPTION: stay at home"]
    chat = "".join(f"26.01.2020 16:19 - Ada: {text}\n" for text in said)
    assert texts(sh.write("chat.txt", chat)) == said


def test_a_diary_is_no_chat(sh):
    lines = ["26/01/2020 16:19 - We left early", "27/01/2020 09:00 - It rained"]
    assert texts(sh.write("diary.txt", "\n".join(lines))) == lines


def test_a_script_from_r_with_columns_of_any_name(sh):
    rows = (
        '"character" "dialogue"\n"1" "ADA" "This is a good film."\n"2" "EFE" "That is a bad one."\n'
    )
    found = [(label, text) for _, label, _, text in documents(sh.write("script.txt", rows))]
    assert found == [("ADA", "This is a good film."), ("EFE", "That is a bad one.")]
