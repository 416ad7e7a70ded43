"""What we write, opened in Anki and LibreOffice."""

import csv
import html
import re
import subprocess
import time
from pathlib import Path

import pytest

from reinflect import read_table

pytestmark = pytest.mark.heavy


def test_a_second_import_into_anki_updates_the_first(lesson):
    from anki.collection import Collection, ImportAnkiPackageRequest

    collection = Collection(str(Path("collection.anki2").resolve()))

    def imported():
        path = lesson("e.apkg", "--unchecked")
        collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(path)))
        sides = (collection.get_card(id).answer() for id in collection.find_cards(""))
        return [html.unescape(re.sub("<[^>]*>", "", side)) for side in sides]

    first = imported()
    assert len(first) == collection.note_count() == 7
    assert sum(lesson.hostile in side for side in first) == 2
    assert sum("I {{sing}}" in side for side in first) == 1
    assert len(collection.find_notes("tag:unchecked")) == 2
    [cloze] = collection.find_cards('"note:reinflect fill" img')
    assert "w:" not in html.unescape(re.sub("<[^>]*>", "", collection.get_card(cloze).question()))
    Path("rows.tsv").write_text(Path("rows.tsv").read_text().replace("\t\tTú bailas", "\tVos bailás\t"))
    time.sleep(1.1)  # Anki updates a note only from a newer one, and counts in seconds.
    second = imported()
    assert len(second) == collection.note_count() == 7
    assert sum("Vos bailás" in side for side in second) == 2 and "Not checked" not in "".join(second)
    assert not collection.find_notes("tag:unchecked")
    collection.close()


def test_libreoffice_opens_the_workbooks_and_its_copy_reads_back(cli, lesson):
    def convert(path, to):
        profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", "saved", path]
        subprocess.run(command, check=True, capture_output=True)

    convert(lesson("e.xlsx"), "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false,false,false,3")
    [key] = Path("saved").glob("*.csv")
    assert [row[1] for row in csv.reader(key.read_text().splitlines())][1:] == [
        "Pë̀ ne' talàmo̠.",
        "¿Yo canto?",
        lesson.hostile,
    ]
    Path("in.tsv").write_text(
        "Source\tChange\n'a 007\tTYPE:NEG\n=1+1\tTYPE:NEG\n007\tTYPE:NEG\nNA\tTYPE:NEG\n"
    )
    assert cli("ask", "--train", "rows.tsv", "--input", "in.tsv", "--output", "sheet.xlsx").code == 0
    convert("sheet.xlsx", "xlsx")
    assert read_table("saved/sheet.xlsx").rows == read_table("sheet.xlsx").rows
