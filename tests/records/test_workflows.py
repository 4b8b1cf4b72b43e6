"""Small runs of several files, each a trouble that users of other tools have reported."""

import csv

import pytest

from tests.support import CASES, column, value

WORKFLOWS = CASES / "workflows"
with (WORKFLOWS / "EXPECTED.tsv").open() as table:
    EXPECTED = {row["case"]: row for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)}


def run(warehouse, case):
    for command in EXPECTED[case]["commands"].split(" ; "):
        given, *options = command.split(" --")
        verb, name, *files = given.split()
        getattr(warehouse, verb)(name, *(WORKFLOWS / case / file for file in files), **dict(map(str.split, options)))


def names(result, heading):
    return result.arrow()[heading].to_pylist()


FURTHER = {
    "isoforms": lambda w: (
        names(w.query("paralogues", genome="Aaa.pep.all"), "members") == [["toy3a", "toy3b"]]
        and names(w.query("core-clusters"), "is_single_copy") == [True, True, True, False]
        and sorted(names(w.query("cluster-matrix"), "Aaa.pep.all")) == [1, 1, 1, 2]
    ),
    "repeated_wp_id": lambda w: names(w.query("core-clusters"), "is_single_copy") == [True] * 3,
    "panaroo_refound": lambda w: names(w.query("core-clusters"), "proteins") == [3, 3, 3, 4],
    "roary_renamed_tags": lambda w: value(w, "select count(*) from clusters") == 12,
    "orthofinder_rewritten_ids": lambda w: value(w, "select count(*) from clusters where genome = 'limpet'") == 3,
    "bookkeeping_headers": lambda w: (
        [len(w.query("suggested-names", genome=name).rows()) for name in ("maker", "funannotate", "curated")]
        == [2, 2, 0]
    ),
    "eggnog3": lambda w: (
        column(w, "select term from annotations where kind like 'cog%' order by 1")
        == ["COG0087", "COG0593", "COG2826", "S"]
    ),
    "eggnog_short_header": lambda w: (
        column(w, "select term from annotations where kind = 'cog_category' order by 1") == ["J", "L"]
    ),
    "kofam_thresholds": lambda w: value(w, "select model_coverage from family_assignments") > 0.9,
}


@pytest.mark.parametrize("case", EXPECTED)
def test_a_workflow_gives_its_value(warehouse, case):
    run(warehouse, case)
    assert str(value(warehouse, EXPECTED[case]["check_sql"])) == EXPECTED[case]["expected"]
    assert FURTHER.get(case, bool)(warehouse)
