from pathlib import Path

import pytest

import reinflect
from reinflect import Change, Example
from reinflect.grammar.reading import read_grammar
from reinflect.grammar.sketch import Sketch
from reinflect.grammar.sounds import applied, sound_rules
from reinflect.grammar.tables import respelt

AFFIXES = """Casilla\tForma\tEtiquetas\tLexema
negation\tma \tPOL:NO
person\tni-\tWHO:1
\tku-\tWHO:3
stem\t\t
stem\ttuk\tWHEN:THEN\tgo
stem\tbir\t\tgo
tense\t-a\t
tense\t-esh\tWHEN:THEN
tense\t-in\tWHEN:LATER|SOON
"""
SOUNDS = "Rule\tTags\nFRONT = e i\nk -> ch / _ + FRONT\n{b p} -> m / # ... _ a #\tPOL:NO\n"


def write(name, text):
    Path(name).write_text(text, "utf-8")
    return name


def sketch(*examples):
    return Sketch(read_grammar([write("affixes.tsv", AFFIXES), write("sounds.tsv", SOUNDS)]), examples)


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        ("nd -> n / # _ ... N", "ndoma ndoka andoma", "noma ndoka andoma"),
        ("n → m / _ {p, b}", "in+pa inta", "impa inta"),
        ("a > 0 / _ + a", "ka+al kaal", "kal kaal"),
        ("0 -> e / k _ t", "ak+ta akta", "aketa aketa"),
        ("{a e} -> {á é} / _ (s) #", "mas te tel", "más té tel"),
        ("e -> i", "e e̠", "i e̠"),
    ],
)
def test_rules_mean_what_linguists_mean(rule, before, after):
    rules = sound_rules(read_grammar(write("rules.tsv", f"Regla\nN = m n\n{rule}\n")))
    assert applied(rules, before, {})[0] == after


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Rule\nn becomes m", "line 2: cannot read"),
        ("Rule\n\nn -> m / _ LABIAL", "line 3: no row above names the class LABIAL"),
        ("Rule\nn -> m / _ (p", "line 2: the brackets"),
        ("Rule\n{a e i} -> {o u}", "line 2: 3 sounds cannot become 2"),
        ("Rule\nnasal = m n", "line 2: write a class"),
        ("Slot,Tags\nstem,WHO:1", "needs the columns"),
        ("Slot,Form,Tags\nperson,ni-,WHO:1", "add a row whose Slot is stem"),
        ("Slot,Form,Tags\nstem,,\nperson,-ni,WHO:1,WHEN:NOW", "line 3: more cells than headings"),
        ("Slot\tForm\tTags\nstem\nperson\t-ni\tWHO:1, WHO:2", "line 3: cannot read"),
    ],
)
def test_a_bad_table_gets_its_file_line_and_cause(text, cause):
    with pytest.raises(reinflect.InputError, match=f"bad.csv.*{cause}"):
        read_grammar(write("bad.csv", text))


@pytest.mark.parametrize(
    ("source", "change", "target"),
    [
        ("nidola", "WHO:3, WHEN:SOON", "kudolin"),
        ("ma kudolesh", "POL:YES, WHEN:NOW", "kudola"),
        ("nidoka", "POL:NO, WHEN:THEN", "ma nidochesh"),
        ("nibira", "WHEN:THEN", "nituchesh"),
        ("nituchesh, ene", "WHEN:NOW", "nibira, ene"),
        ("nidopa", "POL:NO", "ma nidoma"),
    ],
)
def test_a_word_is_parsed_and_built_again(source, change, target):
    assert sketch().inflect(source, Change.parse(change))[0].text == target


def test_a_respelt_grammar_gives_respelt_answers():
    def spell(text):
        return text.translate(str.maketrans("kdie", "dkei"))

    grammar = respelt(read_grammar([write("a.tsv", AFFIXES), write("s.tsv", SOUNDS)]), spell)
    built = Sketch(grammar, []).inflect(spell("nidoka"), Change.parse("POL:NO, WHEN:THEN"))
    assert built[0].text == spell("ma nidochesh")


def test_a_rule_mends_only_new_words_and_only_until_the_rows_refute_it():
    assert sketch().mend("Loba tapa", "Loba Dopa", {"POL": "NO"})[0] == "Loba Doma"
    assert sketch().mend("tapa", "dopa", {})[0] == "dopa"
    rows = [Example(f"{stem}o", "POL:NO", f"{stem}pa") for stem in ("da", "fe", "gi", "lo", "su")]
    assert sketch(*rows).mend("tapa", "dopa", {"POL": "NO"})[0] == "dopa"


def test_the_tables_earn_no_trust_for_a_value_that_they_leave_out():
    endings = {"WHEN:THEN": "esh", "WHEN:ONCE": "ubo"}
    stems = ("dol", "sam", "fur")
    found = sketch(*(Example(f"ni{s}a", tag, f"ni{s}{end}") for s in stems for tag, end in endings.items()))
    assert found.trust(Change.parse("WHEN:ONCE")) < 0.3 < 0.5 < found.trust(Change.parse("WHEN:THEN"))


ROWS = """Source\tChange\tTarget
Nidola\tWHO:3\tKudola
Nisaka\tWHEN:THEN\tNisachesh
Nimeka\tWHEN:THEN\tNimekesh
Nifura\tMOOD:ASK\tNifura ke
"""


def test_check_lists_the_rows_for_and_against_each_rule(cli):
    grammar = write("affixes.tsv", AFFIXES), write("sounds.tsv", SOUNDS)
    found = cli("check", write("train.tsv", ROWS), "--quick", "--json", "--grammar", *grammar).json()
    verdicts = [(each["kind"], each["lines"]) for each in found if "k -> ch" in each["message"]]
    assert verdicts == [("explained", [3]), ("contradicted", [4])]
    assert any("affixes.tsv, line 4: person ku-" in each["message"] for each in found)
    result = cli("check", "train.tsv", "--quick", "--grammar", write("sounds.tsv", "Rule\nk\n"))
    assert result.code == 2 and "sounds.tsv, line 2" in result.err


def test_the_tables_answer_what_training_never_shows_and_the_learner_the_rest():
    grammar = write("affixes.tsv", AFFIXES), write("sounds.tsv", SOUNDS)
    asked = "".join(f"Ni{stem}a\tMOOD:ASK\tNi{stem}a ke\n" for stem in ("lam", "ses", "gur", "pol", "vin"))
    system = reinflect.train(write("train.tsv", ROWS + asked), grammar=grammar)
    found = system.predict("Nitoka", "WHEN:LATER")
    assert found.text == "Nitochin"
    assert [line.split(":")[0] for line in found.grammar] == ["affixes.tsv, line 10", "sounds.tsv, line 3"]
    assert system.predict("Nitora", "MOOD:ASK, WHEN:LATER").text == "Nitorin ke"
