from pathlib import Path

import pytest

HOSTILE = "=<b>a</b> &amp; x::y}} {{c2::z}} [sound:s] *w:"


@pytest.fixture
def lesson(cli):
    """Export three checked rows, of which one holds all that any format must escape, and a prediction."""
    Path("rows.tsv").write_text(
        "Source\tChange\tTarget\tPredicted Target\tTranslation\n"
        "Ne' tala'.\tTYPE:NEG\tPë̀ ne' talàmo̠.\tno\n"
        "Yo canto.\tSUBTYPE:INT\t¿Yo canto?\t\tI {{sing}}\n"
        f"</script><img src=x>\tX:<I>\t{HOSTILE}\t\n"
        "Yo bailo\tPERSON:2_SI\t\tTú bailas\n"
    )

    def export(output, *options):
        result = cli("exercises", "--input", "rows.tsv", "--output", output, *options)
        assert result.code == 0, result.err
        return Path(output).resolve()

    export.hostile = HOSTILE
    return export
