"""Study files, as people save them."""

import unicodedata
from pathlib import Path

from experiments.plan.study_file import read_study


def test_accents_as_a_mac_may_save_them_still_name_the_baseline_and_a_reference():
    text = 'baseline = "été"\n[variants."été"]\n[variants."idée"]\nsupply = 9\n'
    text += '[variants.other]\nsupply = 10\nreference = "idée"\n'
    Path("s.toml").write_text(unicodedata.normalize("NFD", text), encoding="utf-8")
    outline = read_study(Path("s.toml"), [], []).outline
    assert outline.comparisons == [("idée", "été"), ("other", "idée")]
