"""`fetch`, against a server on loopback that is laid out as the services are."""

import gzip
import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from famhouse import DataError, UsageError, Warehouse
from famhouse.fetch import sources
from famhouse.methods.hmms import build_hmm
from tests.support import CASES, column, value

SWISS_PROT = f"{sources.UNIPROT}/complete/uniprot_sprot.dat.gz"
ASSEMBLY = f"{sources.NCBI}/genomes/all/GCF/000/005/845"
GENBANK = """LOCUS       NC_000001                 12 bp    DNA     linear   CON 01-JAN-2020
FEATURES             Location/Qualifiers
     CDS             1..12
                     /locus_tag="b0001"
                     /protein_id="NP_000001.1"
                     /translation="{}"
ORIGIN
        1 atgaaagttt aa
//
"""
OBO = "format-version: 1.2\ndata-version: releases/2026-06-01\n\n"
OBO += "[Term]\nid: GO:0005634\nname: nucleus\nnamespace: cellular_component\n"
CONSTRAINTS = "format-version: 1.2\n\n[Term]\nid: GO:0005634\nrelationship: RO:0002162 NCBITaxon:2759\n"
GROUPINGS = "format-version: 1.2\n\n[Term]\nid: NCBITaxon_Union:0000004\nunion_of: NCBITaxon:2\n"


class Services:
    """Files at their published places. `faults` are what the next replies for a file do wrong."""

    def __init__(self, folder):
        self.folder, self.asked, self.faults = folder, [], {}

    def put(self, place, content):
        data = content if isinstance(content, bytes) else content.encode()
        data = gzip.compress(data, mtime=0) if place.endswith(".gz") else data
        (self.folder / place).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / place).write_bytes(data)
        return hashlib.md5(data).hexdigest()

    def uniprot(self, folder, release, files):
        listed = "".join(
            f'<file name="{name}"><verification><hash type="md5">{self.put(f"{folder}/{name}", text)}</hash>'
            "</verification></file>"
            for name, text in files.items()
        )
        top = f'<metalink xmlns="http://www.metalinker.org/" version="3.0"><version>{release}</version>'
        self.put(f"{folder}/RELEASE.metalink", f"{top}<files>{listed}</files></metalink>")

    def with_sums(self, folder, sums, files):
        self.put(
            f"{folder}/{sums}", "".join(f"{self.put(f'{folder}/{n}', text)}  ./{n}\n" for n, text in files.items())
        )


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        services, place = self.server.services, self.path[1:]
        services.asked.append(place)
        if not services.faults.get(place):
            return super().do_GET()
        fault, data = services.faults[place].pop(), (services.folder / place).read_bytes()
        self.send_response(fault if isinstance(fault, int) else 200)
        if fault == "cut":
            self.send_header("Content-Length", len(data))
        self.end_headers()
        self.wfile.write(b"" if fault == "empty" else data[:-7])

    def log_message(self, *_):
        pass


@pytest.fixture
def services(tmp_path, monkeypatch):
    monkeypatch.setenv("FAMHOUSE_DOWNLOADS", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)
    services, entries = Services(tmp_path / "served"), (CASES / "secondary_accessions.dat").read_text()
    services.uniprot(f"{sources.UNIPROT}/complete", "2026_01", {"uniprot_sprot.dat.gz": entries})
    proteome = {"UP000000001_2.fasta.gz": ">sp|P00001|A_B One OX=2\nMKVL\n", "UP000000001_2.dat.gz": entries}
    services.uniprot(f"{sources.UNIPROT}/reference_proteomes/Archaea/UP000000001", "2026_01", proteome)
    for name, residues in [("GCF_000005845.2_ASM584v2", "MKV"), ("GCF_000005845.10_ASM584v10", "MKI")]:
        services.with_sums(
            f"{ASSEMBLY}/{name}", "md5checksums.txt", {f"{name}_genomic.gbff.gz": GENBANK.format(residues)}
        )
    mappings = [
        f"{term} > GO:nucleus ; GO:0005634\n" for term in ("InterPro:IPR000001 K", "Pfam:PF00001 A", "EC:1.1.1.1")
    ]
    for name, text in zip(["go-basic.obo", *sources.GO_FILES], [OBO, *mappings, CONSTRAINTS, GROUPINGS], strict=True):
        services.put(f"{sources.GO}/{name}", text)
    model, dump = build_hmm("A", ["MKVLAAGW"]), io.BytesIO()
    model.accession = "PF00001.1"
    model.write(text := io.BytesIO())
    pfam = {"Pfam-A.hmm.gz": text.getvalue(), "Pfam-A.clans.tsv.gz": "PF00001\tCL0001\tClan\tA\tA domain\n"}
    services.with_sums(sources.PFAM, "md5_checksums", pfam)
    services.put(f"{sources.PFAM}/relnotes.txt", "PFAM : Multiple alignments\n   RELEASE 38.0\n")
    services.put(
        f"{sources.SCOPE}/scopeseq-2.08/astral-scopedom-seqres-gd-sel-gs-bib-40-2.08.fa", ">d1a_ a.1.1.1 x\nmkv\n"
    )
    services.put(
        f"{sources.SCOPE}/parse/dir.des.scope.2.08-stable.txt", "1\tfa\ta.1.1.1\t-\tGlobins\n2\tpx\ta.1.1.1\td2b_\t2b\n"
    )
    with tarfile.open(fileobj=dump, mode="w") as tar:
        for name, row in [("nodes", "1\t|\t1\t|\tno rank\t|\n"), ("names", "1\t|\troot\t|\t\t|\tscientific name\t|\n")]:
            member = tarfile.TarInfo(f"{name}.dmp")
            member.size, member.mtime = len(row), 1_780_000_000
            tar.addfile(member, io.BytesIO(row.encode()))
    services.with_sums(f"{sources.NCBI}/pub/taxonomy", "taxdump.tar.gz.md5", {"taxdump.tar.gz": dump.getvalue()})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=services.folder)) as server:
        server.services, services.address = services, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield services
        server.shutdown()


RELEASES = {
    "uniprot:swissprot": "2026_01",
    "proteome:UP000000001": "2026_01",
    "uniprot:UP000000001": "2026_01",
    "proteome:GCF_000005845.2": "GCF_000005845.2",
    "proteome:GCF_000005845": "GCF_000005845.10",
    "ontology:go": "2026-06-01",
    "hmms:pfam": "38.0",
    "hierarchy:scope": "2.08",
    "taxonomy:ncbi": "2026-05-28T20:26",
}
NAMES = ["Swiss-Prot", "UP000000001", "GCF_000005845.2", "GCF_000005845", "go", "pfam", "scope", "taxonomy"]


def test_everything_loads_under_its_own_release_and_the_cache_is_a_mirror(services, warehouse, tmp_path):
    warehouse.fetch(*NAMES, mirror=services.address)
    offline, asked = Warehouse(tmp_path / "offline"), len(services.asked)
    offline.fetch(*NAMES, mirror=tmp_path / "cache")
    for each in (warehouse, offline):
        assert dict(each.sql("select source, release from sources").rows()) == RELEASES
        assert column(each, "select sequence from proteins where genome ^@ 'GCF' order by genome") == ["MKI", "MKV"]
        assert value(each, "select description from hierarchy_nodes where node = 'a.1.1.1'") == "Globins"
        assert column(each, "select term from term_mappings order by 1") == ["1.1.1.1", "IPR000001", "PF00001"]
        assert column(each, "select rule from store.term_rules order by 1") == ["member", "only"]
    assert len(services.asked) == asked


def test_a_file_is_fetched_once_for_each_release(services, famhouse, warehouse, tmp_path):
    famhouse("fetch", "swissprot", "--mirror", services.address)
    assert "Already loaded" in famhouse("fetch", "swissprot", "--mirror", services.address).stderr
    assert services.asked.count(SWISS_PROT) == 1
    later = {"uniprot_sprot.dat.gz": (CASES / "modern_features.dat").read_text()}
    services.uniprot(f"{sources.UNIPROT}/complete", "2026_02", later)
    warehouse.fetch("swissprot", mirror=services.address)
    assert column(warehouse, "select release from loads order by load") == ["2026_01", "2026_02"]


@pytest.mark.parametrize("place", [SWISS_PROT, f"{sources.GO}/external2go/pfam2go"])
@pytest.mark.parametrize("fault", ["cut", "cut with no length", "empty", 503, 429])
def test_a_bad_reply_is_tried_again_and_never_loaded(services, warehouse, place, fault):
    services.faults[place] = [fault] * 5
    with pytest.raises(DataError, match=f"could not fetch .*{place}"):
        warehouse.fetch("taxonomy", "go", "swissprot", mirror=services.address)
    assert not warehouse.folder.current() and len(services.faults[place]) == 1
    warehouse.fetch("go", "swissprot", mirror=services.address)
    assert value(warehouse, "select count(*) from sources") == 2


def test_what_is_not_there_is_named(services, warehouse):
    for name, message in [("UP000000002", "reference proteomes"), ("GCA_000000001.1", "no assembly")]:
        for mirror in (services.address, services.folder):
            with pytest.raises(DataError, match=message):
                warehouse.fetch(name, mirror=mirror)
    with pytest.raises(UsageError, match="Did you mean pfam"):
        warehouse.fetch("go", "pfan", mirror=services.address)
    (services.folder / SWISS_PROT).write_bytes(b"damaged")
    with pytest.raises(DataError, match="checksum"):
        warehouse.fetch("swissprot", mirror=services.folder)
    assert not any(sources.GO in place for place in services.asked)
