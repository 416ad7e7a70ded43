"""Treebanks and interlinear text. The small ones are model-written, in an invented language."""

from pathlib import Path

import pytest

from reinflect import SAMPLE, make_queries, read_examples
from reinflect.corpus.io.importers.importing import import_examples

TREEBANK = """\
# text = Nisuma tala.
# text[eng] = I see a house.
1  Nisuma  suma  VERB  _  Number=Sing|Person=1  0  root  _  Gloss=see
2  tala  tala  NOUN  _  _  1  obj  _  _

# text = Tisumakle talam tisumk
1-2  Tisumakle  _  _  _  _  _  _  _  _
1  Tisumak  suma  VERB  _  Number=Sing|Person=2|Tense=Past  0  root  _  _
2  le  le  PART  _  _  1  dep  _  _
3  talam  tala  NOUN  _  Case=Acc,Dat  1  obj  _  _
4  tisumk  suma  VERB  _  Person=2|Typo=Yes  1  conj  _  _
""".replace("  ", "\t")

TOOLBOX = r"""\_sh v3.0  400  Text
\ref 1
\tx Nisuma
\mb ni-  suma
\ge 1sg- see
\ps pfx- v

\tx tala.
\mb tala
\ge house
\ps n
\ft I see
a house.
\ref 2
\tx Tisumak,       talam
\mb ti-  suma -k   tala -m
\ge 2sg- see  -pst house -***
\ps pfx- v    -sfx n -sfx
"""
JOINED = r"""\t Nisuma tala.
\m ni-suma tala
\g 1SG-see house
\l I see a house.

\t Tisumak
\m ti-suma=k
\g 2SG-see=PST
"""


def flex_word(text, *morphs):
    morph = '<morph type="{}"><item type="txt">{}</item><item type="gls">{}</item></morph>'
    inside = "".join(morph.format(*items.split()) for items in morphs)
    return f'<word><item type="txt">{text}</item><morphemes>{inside}</morphemes></word>'


FLEX = f"""<?xml version="1.0"?><document><interlinear-text><paragraphs><paragraph><phrases>
<phrase><words>{flex_word("Nisuma", "prefix ni- 1sg", "stem suma see")}{flex_word("tala")}
<word><item type="punct">.</item></word></words><item type="gls">I see a house.</item></phrase>
<phrase><words>{flex_word("Tisumak", "prefix ti- 2sg", "root suma see", "suffix -k pst")}
</words></phrase></phrases></paragraph></paragraphs></interlinear-text></document>"""


def rows_of(text, encoding="utf-8", newline="\n", **options):
    Path("corpus").write_text(text, encoding, newline=newline)
    return [row[1:] for row in import_examples("corpus", **options).table.rows]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_a_treebank_pairs_the_forms_of_a_lemma(encoding, newline):
    assert rows_of(TREEBANK, encoding, newline) == [
        ("tisumak", "PERSON:1, TENSE:NA", "nisuma", ""),
        ("nisuma", "PERSON:2, TENSE:PAST", "tisumak", "see · Nisuma tala. “I see a house.”"),
    ]


def test_other_parts_of_speech_come_on_request():
    assert rows_of(TREEBANK, parts_of_speech=["noun"])[1][:3] == ("tala", "CASE:ACC_DAT", "talam")


def test_the_commonest_form_of_a_cell_is_kept():
    rows = rows_of("\n".join([TREEBANK.replace("Tisumak\t", "Tisumaak\t"), TREEBANK, TREEBANK]))
    assert {row[0] for row in rows} == {"nisuma", "tisumak"}


@pytest.mark.parametrize("text", [TOOLBOX, JOINED, FLEX], ids=["toolbox", "joined", "flex"])
def test_interlinear_text_pairs_the_forms_of_a_stem(text):
    assert rows_of(text, newline="\r\n") == [
        ("tisumak", "2SG:NA, PST:NA, 1SG:A", "nisuma", "see"),
        ("nisuma", "1SG:NA, 2SG:A, PST:A", "tisumak", "see · Nisuma tala. “I see a house.”"),
    ]


@pytest.mark.parametrize("text", [TOOLBOX, JOINED, FLEX], ids=["toolbox", "joined", "flex"])
def test_queries_take_only_the_sentences_of_interlinear_text(text):
    Path("corpus").write_text(text)
    table = make_queries(SAMPLE / "spanish-train.tsv", "corpus", changes=["TYPE:NEG"])
    assert [source.split()[0].rstrip(",") for source in table.column("Source")] == ["Nisuma", "Tisumak"]
    assert table.column("Translation") == ["I see a house.", ""]


def test_sentences_whose_tiers_do_not_line_up_are_counted_and_left_out(cli):
    Path("corpus").write_text(TOOLBOX + "\\ref 3\n\\tx sumam tala\n\\mb suma -m\n\\ge see -pl\n")
    result = cli("import", "corpus", "--output", "out.tsv")
    assert "left out 1 of 3 sentences" in result.err and "sumam" not in Path("out.tsv").read_text()


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (TREEBANK + "5\tka\n", [], "line 12: 2 columns"),
        (TREEBANK, ["--pos", "V"], "its parts of speech are VERB, NOUN, PART"),
        (JOINED.replace("\\g", "\\xx"), [], "no marker holds the glosses"),
        (FLEX[:-20], [], "XML is damaged"),
        (JOINED, ["--output", "corpus"], "also an input"),
    ],
    ids=["columns", "pos", "marker", "xml", "output"],
)
def test_a_faulty_corpus_is_refused_with_its_cause(cli, text, options, cause):
    Path("corpus").write_text(text)
    result = cli("import", "corpus", "--output", "out.tsv", *options)
    assert result.code == 2 and cause in result.err and Path("corpus").read_text() == text


@pytest.mark.parametrize(
    ("name", "row", "too_little"),
    [
        ("treebanks/quc_iu-ud-test.conllu", ("xril", "PERSON[SUBJ]:1", "xinwil"), False),
        ("interlinear/uspanteko.txt", ("xil", "COM:NA, E3:A, SC:A", "riliik"), False),
        ("interlinear/apalai.flextext", ("tokono", "3COR:NA, 3:A", "akono"), True),
        ("interlinear/pemon-toolbox.txt", ("poi", "3:A", "ipoi"), True),
        ("treebanks/bm_crb-ud-test.conllu", None, True),
        ("treebanks/yo_ytb-ud-test.conllu", None, True),
    ],
)
def test_real_files_import_or_say_that_they_have_too_little(cli, data, name, row, too_little):
    result = cli("import", data / name, "--output", "out.tsv")
    assert (result.code, "too little to learn from" in result.err) == (0 if row else 2, too_little)
    if row:
        assert row in {(e.source, str(e.change), e.target) for e in read_examples(["out.tsv"])}
