"""Where each service publishes its files, their checksums and its release, and which loads they make."""

import re
import tarfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from famhouse.errors import DataError, unknown
from famhouse.fetch.downloads import Downloads, NotPublished

UNIPROT = "ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase"
NCBI, PFAM = "ftp.ncbi.nlm.nih.gov", "ftp.ebi.ac.uk/pub/databases/Pfam/current_release"
GO, SCOPE, SCOPE_RELEASE = "current.geneontology.org/ontology", "scop.berkeley.edu/downloads", "2.08"
GO_FILES = (
    *(f"external2go/{name}2go" for name in ("interpro", "pfam", "ec")),
    *(f"imports/go-{name}.obo" for name in ("computed-taxon-constraints", "taxon-groupings")),
)


class Planned(NamedTuple):
    """The arguments of `Warehouse.load`."""

    kind: str
    files: list[Path]
    options: dict[str, Any]


Source = Callable[[Downloads, Path], Iterator[Planned]]


def source_of(name: str) -> Source:
    """What fetches `name`. It takes the downloads, and a folder for what it unpacks."""
    if re.fullmatch(r"UP\d{9}", name.upper()):
        return partial(_uniprot_proteome, name.upper())
    if re.fullmatch(r"GC[AF]_\d{9}(\.\d+)?", name.upper()):
        return partial(_assembly, name.upper())
    if source := NAMED.get(name.lower().replace("-", "")):
        return source
    raise unknown("data set", name, [*NAMED, "UP000000625", "GCF_000005845.2"])


def _found(pattern: str, text: str, what: str) -> str:
    if not (match := re.search(pattern, text, re.M)):
        raise DataError(f"could not find {what}: the reply is not what the service publishes, or is cut short")
    return match[1]


def _listed_md5(sums: str, name: str) -> str:
    return _found(rf"^([0-9a-f]{{32}})\s+\*?(?:\./)?{re.escape(name)}\s*$", sums, f"the checksum of {name}")


def _metalink(downloads: Downloads, folder: str) -> tuple[str, dict[str, str]]:
    """The release of one of UniProt's folders, and the checksum of each of its files."""
    with suppress(ElementTree.ParseError):
        root = ElementTree.parse(downloads.file(f"{folder}/RELEASE.metalink")).getroot()
        hashes = (
            (file.get("name", ""), file.findtext(".//{*}hash[@type='md5']")) for file in root.iterfind(".//{*}file")
        )
        if release := root.findtext(".//{*}version"):
            return release.strip(), {name: md5.strip() for name, md5 in hashes if md5}
    raise DataError(f"{folder}/RELEASE.metalink names no release: the reply is not UniProt's, or is cut short")


def _uniprot_file(downloads: Downloads, folder: str, sums: dict[str, str], pattern: str) -> Path:
    name = _found(f"^({pattern})$", "\n".join(sums), f"a file like {pattern} in {folder}")
    return downloads.file(f"{folder}/{name}", sums[name])


def _swiss_prot(downloads: Downloads, _scratch: Path) -> Iterator[Planned]:
    release, sums = _metalink(downloads, f"{UNIPROT}/complete")
    file = _uniprot_file(downloads, f"{UNIPROT}/complete", sums, r"uniprot_sprot\.dat\.gz")
    yield Planned("uniprot", [file], {"reference": "swissprot", "source": "swissprot", "release": release})


def _uniprot_proteome(name: str, downloads: Downloads, _scratch: Path) -> Iterator[Planned]:
    """Only reference proteomes are whole: UniProt keeps few entries of the others."""
    for domain in ("Bacteria", "Eukaryota", "Archaea", "Viruses"):
        folder = f"{UNIPROT}/reference_proteomes/{domain}/{name}"
        try:
            release, sums = _metalink(downloads, folder)
        except NotPublished:
            continue
        for kind, ending in (("proteome", "fasta"), ("uniprot", "dat")):
            file = _uniprot_file(downloads, folder, sums, rf"{name}_\d+\.{ending}\.gz")
            yield Planned(kind, [file], {"genome": name, "source": name, "release": release})
        return
    raise DataError(f"{name} is not one of UniProt's reference proteomes: fetch its assembly, by GCF_ or GCA_ number")


def _assembly(name: str, downloads: Downloads, _scratch: Path) -> Iterator[Planned]:
    """With no version, the newest. It is then a release of the genome, which a later `fetch` replaces."""
    above, versions = f"{NCBI}/genomes/all/{name[:3]}/{name[4:7]}/{name[7:10]}/{name[10:13]}/", {}
    with suppress(NotPublished):
        matches = (re.fullmatch(rf"({name[:13]}\.(\d+))_[\w.+-]+", each) for each in downloads.names_in(above))
        versions = {int(match[2]): match for match in matches if match and name in (match[1], name[:13])}
    if not versions:
        raise DataError(f"there is no assembly {name} in {above}")
    folder, accession = versions[max(versions)].group(0, 1)
    file, sums = f"{folder}_genomic.gbff.gz", downloads.text(f"{above}{folder}/md5checksums.txt")
    path = downloads.file(f"{above}{folder}/{file}", _listed_md5(sums, file))
    yield Planned("proteome", [path], {"genome": name, "release": accession})


def _go(downloads: Downloads, _scratch: Path) -> Iterator[Planned]:
    files = [downloads.file(f"{GO}/{name}") for name in ("go-basic.obo", *GO_FILES)]
    with files[0].open(encoding="utf-8", errors="replace") as text:
        release = _found(r"^data-version:.*?([^/\s]+)\s*$", text.read(10_000), "GO's release")
    yield Planned("ontology", files, {"source": "go", "release": release})


def _pfam(downloads: Downloads, _scratch: Path) -> Iterator[Planned]:
    release = _found(r"(?i)release\s+(\d+\.\d+)", downloads.text(f"{PFAM}/relnotes.txt"), "Pfam's release")
    sums, names = downloads.text(f"{PFAM}/md5_checksums"), ("Pfam-A.hmm.gz", "Pfam-A.clans.tsv.gz")
    files = [downloads.file(f"{PFAM}/{name}", _listed_md5(sums, name)) for name in names]
    yield Planned("hmms", files, {"name": "pfam", "release": release})


def _scope(downloads: Downloads, scratch: Path) -> Iterator[Planned]:
    """The domains that are under 40% identical, and the names of their families."""
    astral = f"{SCOPE}/scopeseq-{SCOPE_RELEASE}/astral-scopedom-seqres-gd-sel-gs-bib-40-{SCOPE_RELEASE}.fa"
    described = downloads.text(f"{SCOPE}/parse/dir.des.scope.{SCOPE_RELEASE}-stable.txt")
    # Its other rows list every domain, and nineteen in twenty of those are not among the sequences.
    (names := scratch / "dir.des.txt").write_text(re.sub(r"(?m)^\d+\tpx\t.*\n", "", described), encoding="utf-8")
    yield Planned("hierarchy", [downloads.file(astral), names], {"name": "scope", "release": SCOPE_RELEASE})


def _taxonomy(downloads: Downloads, scratch: Path) -> Iterator[Planned]:
    """It has no releases, so the time of the dump is the label."""
    place = f"{NCBI}/pub/taxonomy/taxdump.tar.gz"
    with tarfile.open(downloads.file(place, _listed_md5(downloads.text(f"{place}.md5"), "taxdump.tar.gz"))) as dump:
        members = [member for member in dump if member.name in ("nodes.dmp", "names.dmp", "merged.dmp")]
        dump.extractall(scratch, members, filter="data")
    if not members:
        raise DataError(f"{place} holds no nodes.dmp")
    dumped = datetime.fromtimestamp(max(member.mtime for member in members), UTC)
    yield Planned("taxonomy", [scratch / member.name for member in members], {"release": f"{dumped:%Y-%m-%dT%H:%M}"})


NAMED: dict[str, Source] = {"swissprot": _swiss_prot, "go": _go, "pfam": _pfam, "scope": _scope, "taxonomy": _taxonomy}
