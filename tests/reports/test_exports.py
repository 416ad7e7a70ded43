import re
import subprocess
from pathlib import Path

import pytest

from reinflect.reports.latex import escaped
from tests.reports.files import MARKUP, exported, report, write

PAPER = r"""\documentclass[11pt,a4paper,twocolumn]{article}
\usepackage[margin=2.5cm]{geometry}
\usepackage{booktabs,graphicx}
\begin{document}
%s
\end{document}
"""


def test_stacked_marks_and_other_scripts_are_written_for_pdflatex():
    assert escaped("ë̀ í̠ g̃ ש") == r"$\grave{\mbox{\"{e}}}$ \b{\'{\i}} \~{g} \codepoint{05E9}"


def test_a_sheet_has_one_number_a_cell_and_every_label(cli):
    assert cli("ablate", "--sample", "--system", "edit-trees", "--permutations", 1, "--out", "run").code == 0
    report(cli, "run", "--export", "out")
    assert [list(row.values())[:4] for row in exported("ablation")] == [
        ["spanish", "edit-trees", data, accuracy]
        for data, accuracy in (("original", "8.3333"), ("permuted", "8.3333"), ("difference", "0"))
    ]
    tables = Path("r.html").read_text().count("<table")
    assert len(list(Path("out").glob("*.csv"))) == len(list(Path("out").glob("*.tex"))) == tables


@pytest.mark.heavy
def test_every_table_and_figure_fits_a_two_column_page(cli, data, official):
    odd = ["a\tX_Y\tשלום ᶢą̈\t\\ $%#~^ é\u200b\t0.5", f"b\t[X]\t{MARKUP}\t¿ß ɨ́ 😀 \u0301\t0.1"]
    names = [f"openai-meta_llama-Llama-3.1-{size}B-Instruct-Turbo-20-shot-ñ" for size in range(11)]
    for name in names:
        write(f"{name}/odd-dev.tsv", odd)
    report(cli, *names, "--permuted", names[0], "--export", "odd")
    report(cli, data / "recorded", "--data", official, "--export", "recorded")
    tables, figures = (sorted(Path().glob(f"*/*.{suffix}")) for suffix in ("tex", "pdf"))
    lines = [rf"\input{{{path}}}\clearpage" for path in tables]
    lines += [
        rf"\noindent\includegraphics[height=4cm,width=\linewidth,keepaspectratio]{{{path}}}\par"
        for path in figures
    ]
    Path("paper.tex").write_text(PAPER % "\n".join(lines))
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper"], capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert not re.findall(
        "Overfull.*|Float too large.*|Missing character.*", Path("paper.log").read_text("latin-1")
    )
    assert (len(tables), len(figures)) == (9 + 16, 6 + 3)


def test_exports_may_lie_among_the_predictions(cli):
    write("mine.tsv")
    assert report(cli, ".", "--export", "out") == report(cli, ".", "--export", "out")
