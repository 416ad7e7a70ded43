import unicodedata

import pytest

from reinflect import Change, Example, Query
from reinflect.corpus.training import TrainingSet
from reinflect.llm.model import Reply
from reinflect.prompting.csv_prompt import CsvPrompter
from reinflect.prompting.replies import parse_reasoned_reply, parse_reply
from tests.prompting.shapes import SHAPES

TRAINING = TrainingSet(
    [Example("Él pa' qué canta", Change.parse("TYPE:NEG, TENSE:FUT"), "Él pa' qué no cantará")]
)
QUERY = Query("Él pa' qué baila", Change.parse("TENSE:FUT, TYPE:NEG"))
PROMPT = CsvPrompter(TRAINING.examples).prompt(QUERY)
ANSWER = "Él pa' qué no bailará"


def test_the_prompt_is_the_papers():
    assert PROMPT.text == (
        "Here's some examples.\nSource,Change,Target\n"
        "Él pa' qué canta,TYPE:NEG; TENSE:FUT,Él pa' qué no cantará\n"
        "Now fill in the third column:\nÉl pa' qué baila,TENSE:FUT; TYPE:NEG,"
    )


@pytest.mark.parametrize("shape", SHAPES)
def test_the_answer_is_found_and_respelt(shape):
    drifted = unicodedata.normalize("NFD", ANSWER).replace("'", "’")
    reply = shape.format(s=QUERY.source, c="TENSE:FUT; TYPE:NEG", t=drifted)
    assert parse_reply(Reply(reply), PROMPT, TRAINING.spelling) == ANSWER


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "```\n```",
        "Sorry!",
        "Rate limit exceeded",
        "Lo siento, imposible",
        "null",
        "N/A",
        "I don't know.",
        "<think>Él pa' qué no bailará",
        "I'm sorry, but I cannot help with that language.",
        "Source,Change,Target\nÉl pa' qué baila,TENSE:FUT; TYPE:NEG,",
        "Él pa' qué canta,TYPE:NEG; TENSE:FUT,Él pa' qué no cantará",
    ],
)
def test_a_reply_with_no_answer_is_unparsed(reply):
    assert parse_reply(Reply(reply), PROMPT, TRAINING.spelling) is None


@pytest.mark.parametrize(
    "reply", ['dijo "no", ya', '"dijo ""no"", ya"', '"dijo ""sí"", ya",X,"dijo ""no"", ya"']
)
def test_commas_and_quotation_marks_of_the_sentence_are_kept(reply):
    training = TrainingSet([Example("come", Change.parse("X"), "no come")])
    prompt = CsvPrompter(training.examples).prompt(Query('dijo "sí", ya', Change.parse("X")))
    assert parse_reply(Reply(reply), prompt, training.spelling) == 'dijo "no", ya'


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Ellos rompo la piñata.,PERSON:3_SI; TYPE:NEG,", None),
        ("Yo rompu la piñata.\n\n" * 20 + "Yo rom", "Yo rompu la piñata."),
        ("Yo esconderás la pelota.,PERSON:3_SI; TYPE:NEG,Yo no esconderás la pelota.\n" * 3, None),
        ("Yo rompo la piñata.,TYPE:NEG,Yo no rompo la piñata.\nYo subo.,TYPE:NEG,Yo no subo.", None),
        (
            "Ella rompo la piñata.\n\nThe correct answer is: Ella no rompe la piñata.",
            "Ella no rompe la piñata.",
        ),
    ],
    ids=["empty column", "loop", "row about another sentence", "row about another change", "second thoughts"],
)
def test_the_shapes_in_which_a_small_local_model_replied(reply, answer):
    training = TrainingSet([Example("Yo como.", Change.parse("TYPE:NEG"), "Yo no como.")])
    prompt = CsvPrompter(training.examples).prompt(
        Query("Yo rompo la piñata.", Change.parse("PERSON:3_SI, TYPE:NEG"))
    )
    assert parse_reply(Reply(reply), prompt, training.spelling) == answer


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("example", "source", "target"),
    [
        (("Ye' tö i sú", "Sáw"), "Ye' tö i búk", "Bùr"),
        (("करना", "कर रहे हैं"), "मरना", "मर रहे हैं"),
        (("do I see it", "did I see us"), "do I honor them", "did I honor us"),
        (("- Yo como", "- Yo no como"), "- Yo bailo", "- Yo no bailo"),
        (("ni cho:ka", "ti cho:ka:"), "ni kwi:ka", "ti kwi:ka:"),
    ],
    ids=["suppletion", "one word to three", "English", "a dash of dialogue", "a colon for length"],
)
def test_an_answer_that_looks_like_something_else_is_found(shape, example, source, target):
    training = TrainingSet([Example(example[0], Change.parse("X"), example[1])])
    prompt = CsvPrompter(training.examples).prompt(Query(source, Change.parse("X")))
    assert parse_reply(Reply(shape.format(s=source, c="X", t=target)), prompt, training.spelling) == target


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (Reply(ANSWER[:-3], truncated=True), None),
        (Reply(f"{ANSWER}\nAnswer: {ANSWER[:-3]}", truncated=True), ANSWER),
        (Reply(f"{QUERY.source}\n{ANSWER}\nor else", truncated=True), None),
        (Reply(f"{ANSWER}\nWait, that is", truncated=True), None),
        (Reply(f"Hmm.</think>Here it is:\n{ANSWER}\nand so", truncated=True), ANSWER),
        (Reply(f"{QUERY.source}\n</think>\n{ANSWER}"), ANSWER),
        (Reply(f"\x1b[1m{ANSWER}\x1b[0m\x00"), ANSWER),
    ],
)
def test_a_cut_line_thinking_and_control_characters_are_no_part_of_an_answer(reply, answer):
    assert parse_reply(reply, PROMPT, TRAINING.spelling) == answer


@pytest.mark.parametrize(("times", "answer"), [(1, None), (3, ANSWER)])
def test_a_mark_in_reasoning_that_was_cut_off_is_a_draft_unless_the_model_loops_on_it(times, answer):
    reply = Reply(f"It could be **[{ANSWER}]**\n" * times + "But", truncated=True)
    assert parse_reasoned_reply(reply, PROMPT, TRAINING.spelling) == answer
