import gzip
import subprocess
from random import Random

import pytest
from Bio import Blast

from famhouse.errors import DataError, InputError, UsageError
from famhouse.formats.files import InputFile
from famhouse.formats.hits.blast_xml import read_blast_xml
from famhouse.formats.hits.layout import STANDARD
from famhouse.formats.hits.table import find_start, read_hits
from tests.samples import fasta, problems, protein, rows, samples, saved
from tests.support import CASES, DATA, column, expected, value, write

ROW = "a\tb\t62.5\t40\t15\t0\t1\t40\t2\t41\t3e-12\t55.5\n"
TABLE = (
    "007\tx#1\t100.000\t40\t0\t0\t1\t40\t1\t40\t0.0\t88\n" + ROW + "query\tsubject\t30\t9\t5\t1\t3\t11\t4\t9\t2\t9\n"
)
STORED = [
    ("007", "x#1", 100, 0, 88, 1, 40, 1, 40),
    ("a", "b", 62.5, 3e-12, 55.5, 1, 40, 2, 41),
    ("query", "subject", 30, 2, 9, 3, 11, 4, 9),
]
HEADER = STANDARD.replace(" ", "\t") + "\n"
MMSEQS = "query,target,fident,alnlen,mismatch,gapopen,qstart,qend,tstart,tend,evalue,bits"
SPANS = "query_start, query_stop, subject_start, subject_stop"


def stored(warehouse):
    return rows(
        warehouse, f"select query, subject, identity, evalue, bitscore, {SPANS} from store.imported_hits order by all"
    )


@pytest.mark.parametrize(("path", "count", "details"), samples("blast_tab6", "blast_tab7", "blast_xml"))
def test_other_projects_hits(warehouse, path, count, details):
    if not path.stat().st_size:
        with pytest.raises(InputError, match="empty"):
            warehouse.load("hits", path)
        return
    warehouse.load("hits", path)
    found = stored(warehouse)
    assert (len(found), len({hit[:2] for hit in found})) == (count, int(details["hits"]))


@pytest.mark.parametrize(("path", "count", "details"), samples("blast_xml"))
def test_xml_agrees_with_biopython(path, count, details):
    with Blast.parse(path) as records:
        hsps = [hsp for record in records for hit in record for hsp in hit]
    theirs = [
        (100 * hsp.annotations["identity"] / hsp.length, hsp.annotations["evalue"], hsp.annotations["bit score"])
        for hsp in hsps
    ]
    assert [hit[2:5] for hit in read_blast_xml(InputFile.of(path))] == theirs


@pytest.mark.shared
def test_diamonds_hits(warehouse):
    warehouse.load("hits", DATA / "genomes/ecoli_vs_prokaryotes.tsv.gz")
    assert value(warehouse, "select count(*) from store.imported_hits") == 70_648


@pytest.mark.parametrize(
    "case",
    [
        "mmseqs_short_ids.m8",
        "blast_ordinal_ids.xml",
        "mmseqs_fraction.m8",
        "custom_columns.outfmt7",
        "custom_columns_unlabelled.tsv",
    ],
)
def test_cases(warehouse, case):
    right, columns = expected(case), None
    if right.get("error"):
        with pytest.raises(InputError, match="line 1: .*--columns"):
            warehouse.load("hits", CASES / case)
        right, columns = right["then"], right["with_columns"]
    warehouse.load("hits", CASES / case, columns=columns)
    warehouse.load("proteome", CASES / "hit_targets.faa")
    hits = warehouse.sql("from hits order by evalue, query, subject").df()
    unresolved = {detail for _, detail in problems(warehouse)}
    pairs = [pair for pair in right.get("pairs", []) if not (pair[0] == "ucp_like" and "p_like" in unresolved)]
    found = {
        "rows": len(stored(warehouse)),
        "pairs": hits[["query", "subject"]].to_numpy().tolist(),
        "unresolved": sorted(unresolved - {"p_like"}),
        "percent_identity": hits.identity.tolist(),
        "evalues": hits.evalue.tolist(),
        "bitscore": hits.bitscore[0],
        "query_span": [hits.query_start[0], hits.query_stop[0]],
        "subject_span": [hits.subject_start[0], hits.subject_stop[0]],
    }
    assert {name: found[name] for name in right} == right | ({"pairs": pairs} if pairs else {})


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n\r\n"),
        TABLE.replace(ROW, "\ufeff" + ROW),
        HEADER + TABLE.replace(ROW, HEADER + ROW),
        "# DIAMOND v2\n#" + HEADER + TABLE,
        MMSEQS.replace(",", "\t") + "\n" + TABLE.replace("62.5", "0.625").replace("100.000", "1.000"),
        "Hits of E. coli, 2025\n\n" + HEADER.upper() + TABLE + "\t" * 11 + "\n",
        "Hits of E. coli\n" + TABLE,
        "Hits of E. coli" + "\t" * 11 + "\n" + TABLE,
        ("# DIAMOND v2\n" + TABLE).replace("\n", "\r"),
        TABLE.replace("\t", ","),
        TABLE.replace("\t", ";").replace(".", ",").replace("e-", "E-"),
        TABLE.replace("\t", "   "),
        TABLE.replace("\t", " \t"),
        TABLE.replace("\n", "\t\n"),
        TABLE.replace("a\tb", '"a"\t"b"'),
        TABLE.replace("\n", '\t40\t5\'-demo "x", #2\n'),
        TABLE.replace(ROW, "")
        + "# Fields: bit score, evalue, % identity, subject id, query id, q. start, q. end, s. start, s. end\n"
        + "55.5\t3e-12\t62.5\tb\ta\t1\t40\t2\t41\n",
    ],
)
def test_saved_in_other_ways(warehouse, tmp_path, text):
    warehouse.load("hits", write(tmp_path / "x.tsv", text))
    assert stored(warehouse) == STORED


@pytest.mark.parametrize("seed", range(12))
def test_round_trip_of_any_columns_through_both_readers(warehouse, tmp_path, seed):
    random = Random(seed)
    hits = [
        (
            f"q#{n:02d}",
            f"sp|{n}|'x",
            random.randint(8, 400) / 4,
            10 ** -random.uniform(0, 300),
            random.randint(9, 9999) / 2,
            *random.sample(range(1, 9999), 4),
        )
        for n in range(random.randint(1, 30))
    ]
    names = random.choice(
        [
            "qseqid sseqid pident evalue bitscore qstart qend sstart send qlen",
            "query target pident evalue bits qstart qend tstart tend tlen",
        ]
    ).split()
    order = random.sample(range(10), 10)
    header = [names[at] for at in order]
    text = "".join("\t".join(str((*hit, 7)[at]) for at in order) + "\n" for hit in hits)
    text, columns = [
        (text, " ".join(header)),
        ("\t".join(header) + "\n" + text, None),
        (f"# Fields: {', '.join(header)}\n{text}# BLAST processed 1 queries\n", None),
    ][seed % 3]
    file = saved(tmp_path / "x.tsv", text)
    assert list(read_hits(file, find_start(file, columns), bool(columns))) == hits
    (tmp_path / "x.gz").write_bytes(gzip.compress(text.encode()))
    warehouse.load("hits", tmp_path / random.choice(["x.gz", "x.tsv"]), columns=columns)
    assert stored(warehouse) == hits


def test_fields_that_follow_from_others(warehouse, tmp_path):
    warehouse.load(
        "hits",
        write(tmp_path / "x", "a big one\tb;c\t5\t8\te-105\n"),
        columns="6 qtitle sallseqid nident length evalue",
    )
    assert stored(warehouse) == [("a", "b", 62.5, 1e-105, *[None] * 5)]
    with pytest.raises(UsageError, match="must include the query and the subject"):
        warehouse.load("hits", tmp_path / "x", columns="qseqid evalue")


@pytest.mark.program("blastp")
def test_every_format_of_one_search_gives_the_same_hits(warehouse, tmp_path):
    random = Random(0)
    first, second = protein(random, 80), protein(random, 80)
    proteome = fasta(tmp_path / "g.faa", {"sp|P12345|A_ECOLI x": first + second, "7": second + first, "c": first[:70]})
    warehouse.load("proteome", proteome)
    found = []
    for number, outfmt in enumerate(["6", "7", "10", "5", "16", "6 std qlen stitle", "7 sseqid qseqid pident qstart"]):
        search = ["blastp", "-query", proteome, "-subject", proteome, "-evalue", "1e-5", "-outfmt", outfmt]
        warehouse.load("hits", write(tmp_path / "out", subprocess.check_output(search, text=True)), source=f"s{number}")
        hits = "select query, subject, round(identity), query_start from hits where hit_set = $name order by all"
        found.append(rows(warehouse, hits, name=f"s{number}"))
    assert len(found[0]) > 9
    assert all(each == found[0] for each in found)


@pytest.mark.program("diamond")
def test_diamonds_xml_gives_the_hits_of_its_table(warehouse, tmp_path):
    random = Random(0)
    shared = protein(random, 90)
    proteome = fasta(tmp_path / "g.faa", {f"p{n}&'x title": shared + protein(random, 30) for n in range(3)})
    found = []
    for outfmt in ("5", "6"):
        search = ["diamond", "blastp", "--quiet", "-p", "1", "-q", proteome, "-d", proteome, "--outfmt", outfmt]
        twice = subprocess.check_output(search, text=True, cwd=tmp_path) * 2
        warehouse.load("hits", write(tmp_path / "out", twice), release=outfmt)
        found.append([hit[:2] + hit[4:] for hit in stored(warehouse)])
    assert len(found[0]) == 18
    assert found[0] == found[1]


def test_xml_longer_than_is_read_at_once(tmp_path):
    text = (CASES / "blast_ordinal_ids.xml").read_text()
    once = list(read_blast_xml(saved(tmp_path / "x.xml", text)))
    assert list(read_blast_xml(saved(tmp_path / "x.xml", text * 1000))) == once * 1000
    with pytest.raises(InputError, match=f"line {text.count(chr(10)) * 1000 + 10}: the HSP"):
        list(read_blast_xml(saved(tmp_path / "x.xml", text * 1000 + text.replace(">0.002<", "><"))))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROW * 3 + ROW[:12], "line 4: this row has 5 columns, not 12: the file may be cut short"),
        (ROW + ROW.replace("\n", "\t7\n"), "line 2: this row has 13 columns"),
        ("# x\n" + ROW + "# y\n" + ROW.replace("3e-12", "low"), "line 4: 'low' cannot be the evalue"),
        (ROW + ROW.replace("3e-12", "nan"), "line 2: 'nan' cannot be the evalue"),
        (ROW + ROW.replace("3e-12", ""), "line 2: '' cannot be the evalue"),
        (ROW + ROW.replace("62.5", "162.5"), "line 2: '162.5' cannot be the identity"),
        (ROW[2:] + ROW, "line 1: this row has 11 columns"),
        (HEADER, "a header but no hits"),
        (ROW + ROW[1:], "line 2: this row names no query"),
        (ROW.replace("3e-12\t55.5", "55.5\t3e-12"), "line 1: '3e-12' cannot be the bitscore.*--columns"),
        (ROW.replace("3e-12", "300\t300\t3e-12"), "do not start with the usual 12"),
        ("# Fields: query id, subject id\n# 3 hits found\na\tb\n", "line 3: the last query lacks 2 of its hits"),
        ((CASES / "blast_ordinal_ids.xml").read_text()[:1500], "line 10: the XML is cut short"),
        ("<?xml version='1.0'?>\n<uniprot/>", "not BLAST's"),
        ("BLASTP 2.15.0+\n\nQuery= a\n", "-outfmt 6"),
        (">a\nMKL\n", "not a table of hits"),
        ("<html>404</html>", "web page"),
        ("", "empty"),
    ],
)
def test_faults(warehouse, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        warehouse.load("hits", write(tmp_path / "x.tsv", text))


def test_several_files_are_one_set(warehouse, tmp_path):
    for name in "gh":
        warehouse.load("proteome", fasta(tmp_path / f"{name}.faa", {"a": f"MKLE{name}", "b": f"MKFE{name}"}))
    files = [write(tmp_path / name, text) for name, text in {"x": ROW, "y": ROW.replace("\t", ","), "z": ""}.items()]
    warehouse.load("hits", *files, query_genome="g", subject_genome="h")
    assert rows(warehouse, "select hit_set, query_genome, subject_genome from hits") == [("x", "g", "h")] * 2
    assert [problem for problem, _ in problems(warehouse)] == ["empty file"]


def test_releases(warehouse, tmp_path):
    warehouse.load("hits", write(tmp_path / "v1.tsv", TABLE), release="1")
    later = write(tmp_path / "v2.tsv", TABLE.replace(ROW, ""))
    with pytest.raises(UsageError, match="another release of hits:v1"):
        warehouse.load("hits", later)
    with pytest.raises(DataError, match="--release"):
        warehouse.load("hits", later, source="v1")
    warehouse.load("hits", later, source="v1", release="2")
    assert stored(warehouse) == STORED[::2]
    assert warehouse.sql("select count(*) from store.imported_hits", at="1").rows() == [(3,)]
    warehouse.load("hits", write(tmp_path / "other.tsv", ROW))
    assert column(warehouse, "select name from sources order by 1") == ["other", "v1"]
