from random import Random

import pytest
from Bio import AlignIO
from Bio.Align import MultipleSeqAlignment
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from famhouse.errors import InputError
from famhouse.formats.alignments.columns import to_rows
from famhouse.formats.alignments.detect import read_records
from famhouse.formats.files import InputFile
from tests.samples import protein, samples, saved
from tests.support import DATA

BIOPYTHON = ["fasta", "clustal", "stockholm", "phylip", "phylip-sequential", "phylip-relaxed"]


def read(tmp_path, text, **options):
    file = saved(tmp_path / "rows", text)
    return to_rows(file, read_records(file), **options)


@pytest.mark.parametrize(("path", "count", "details"), samples("clustal", "stockholm", "phylip", "a2m", "a3m"))
def test_other_projects_alignments(path, count, details):
    file = InputFile.of(path)
    records = read_records(file)
    assert (len(records), records[0].name) == (count, details["first_id"])
    if "columns" in details:
        assert {len(record.sequence) for record in records} == {int(details["columns"])}
    if path.name == "primates.phyx":
        with pytest.raises(InputError, match="nucleotide"):
            to_rows(file, records)
        return
    (width,) = {len(row.aligned) for row in to_rows(file, records)}
    # hmmalign marks its match columns in the RF line as well as by case.
    marks = [line.split()[2] for line in path.read_text().splitlines() if line.startswith("#=GC RF")]
    by_hmmalign = path.name in ("LuxC.hmmalign.sto", "globins45.ali")
    assert width == (
        "".join(marks).count("x") if by_hmmalign else int(details.get("match_columns") or details["columns"])
    )


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "count", "width"),
    [
        ("formats/fikk.cma.xz", 24, 255),
        ("formats/AAAPlus.sma.xz", 153, 209),
        ("reference_run/pi3kc2000.mma.xz", 2000, 312),
    ],
)
def test_real_cma(name, count, width):
    file = InputFile.of(DATA / "hierarchies" / name)
    assert [len(row.aligned) for row in to_rows(file, read_records(file))] == [width] * count


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", BIOPYTHON)
def test_round_trip_through_biopython(tmp_path, kind, seed):
    random = Random(seed)
    width = random.randint(1, 200)
    written = [
        (
            "".join(random.choices("ab_7|", k=random.randint(0, 8))) + f"{number:02d}",
            "E" + "".join(random.choice([letter] * 3 + ["-"]) for letter in protein(random, width)[1:]),
        )
        for number in range(random.randint(1, 12))
    ]
    alignment = MultipleSeqAlignment(SeqRecord(Seq(row), id=name, description="") for name, row in written)
    AlignIO.write(alignment, tmp_path / "clean", kind)
    clean = (tmp_path / "clean").read_text()
    for text in (clean, "\ufeff\r\n" + clean.replace("\n", " \r\n") + "\r\n\r\n", clean.rstrip()):
        assert [(row.name, row.aligned) for row in read(tmp_path, text)] == written


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("kind", ["a3m", "a2m", "cdd", "cma"])
def test_round_trip_with_insertions(tmp_path, kind, seed):
    random = Random(seed)
    count, width = random.randint(2, 8), random.randint(2, 40)
    matches = [["E", *random.choices("DEFHIK-", k=width - 1)] for _ in range(count)]
    inserts = [[random.choice(["", "", "", "l", "pq"]) for _ in range(width)] for _ in range(count)]
    # One row with no insertions, so that padding cannot be read in another way.
    inserts[0], inserts[1][0] = [""] * width, "w"

    def row(number, padding):
        return "".join(
            (
                inserts[number][at].ljust(max(len(each[at]) for each in inserts), padding)
                if padding
                else inserts[number][at]
            )
            + matches[number][at]
            for at in range(width)
        )

    if kind == "cma":
        records = "".join(
            f"${n + 1}=9({width}):\n>r{n} {{<Chordata(M)>}}x\n{{(){row(n, '')}()}}*\n\n" for n in range(count)
        )
        text = f"[0_(1)=set({count}){{go=1}}:\n({width}){'*' * width}\n\n{records}_0].\n"
    else:
        text = "".join(f">r{n} x\n{row(n, {'a3m': '', 'a2m': '.', 'cdd': '-'}[kind])}\n" for n in range(count))
    for number, found in enumerate(read(tmp_path, text)):
        a3m = row(number, "")
        assert found[1:] == (
            f"r{number}",
            "x",
            "".join(matches[number]),
            a3m.replace("-", "").upper(),
            a3m if any(inserts[number]) else None,
        )


@pytest.mark.parametrize(
    ("text", "aligned"),
    [
        (">a\nmk-le\n>b\nmkwl.\n", ["MK-LE", "MKWL-"]),
        (">a\nmkWLE\n>b\nMKWLE\n", ["MKWLE", "MKWLE"]),
        (">a\nMK-LE\n>b\nmkwl-\n", ["MK-LE", "MKWL-"]),
        (">a\nMKLE*-\n>b\nM*WL?E\n", ["MKLE--", "MXWLXE"]),
        (">a\nMKLE*\n>b\nMK*\n", [None, None]),
        (">a\nMKLEwl\n>b\nMKLw\n", [None, None]),
        (">a\nmkle\n", ["MKLE"]),
        ("#4\t1\n>ss_pred\nCCHH\n>ss_conf\n9876\n>a\nMKLE\n>b\nM-wLE\n\0", ["MKLE", "M-LE"]),
        ("2 6\nalpha MKL\nbeta  M-L\n\nalpha EEF\nbeta  EEW\n", ["MKLEEF", "M-LEEW"]),
        ("2 4\nalpha_is_long\nMKLE\nbeta\nM-LE\n", ["MKLE", "M-LE"]),
        ("2 4\nE. coli K MKLE\nB. cereus M-LE\n", ["MKLE", "M-LE"]),
        ("[0_(1)=s(1){}:\n(3)***\n$1=7(3):\n>a\n{(MK)LEF(WW)}*\n_0].\n", ["LEF"]),
    ],
)
def test_columns(tmp_path, text, aligned):
    assert [row.aligned for row in read(tmp_path, text)] == aligned


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (">a\nMK-LE\n>b\nMKWLE\n>c\nMK", "line 5: the row c has 2 columns where others have 5.*--unaligned"),
        (">a\nMKwLE\n>b\nM-LE\n>c\nMK", "line 5: the row c has 2 columns where others have 4"),
        (">a\nMK1E\n", "line 1: the row a holds `1`"),
        (">a\nACGTACGTACGT\n>b\nACGTAC-TACGT\n", "nucleotide"),
        (">a\n---\n", "no sequences"),
        ("CLUSTAL W\n\n", "no sequences"),
        ("CLUSTAL W\n\na MKL\nb MKL\n\na EEF\n", "line 4: the row b has 3 columns"),
        ("# STOCKHOLM 1.0\na MKL\n", "line 2: .*no closing `//`"),
        ("# STOCKHOLM 1.0\na MKL\n//\n# STOCKHOLM 1.0\n", "line 4: a second alignment"),
        ("2 4\nalpha MKLE\nbeta  MK", "line 3: .*beta has 2"),
        ("3 4\nalpha MKLE\nbeta  MKLE\n", "promises 3 rows of 4 columns, but there are 2"),
        ("2 4\nalpha MKLE\nbeta  ..W.\n", "line 3: `.` may be a gap"),
        ("[0_(1)=s(2){}:\n>a\n{()LEF()}*\n_0].\n", "promises 2 rows, but has 1"),
        ("[0_(1)=s(1){}:\n>a\n{()LE", "line 3: .*cut short"),
        ("(a,b);\n", "--tree"),
        ("member\tpath\n", "not an alignment"),
        ("<!DOCTYPE html><html>", "web page"),
        ("\n", "empty"),
    ],
)
def test_faults(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
