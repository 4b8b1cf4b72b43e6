"""The coding sequences of GFF3, as Prokka, Bakta, NCBI, Ensembl, Prodigal, MAKER and others write it, and of GTF.

    contig  source  type  start  stop  score  strand  phase  key=value;key=value

A protein is the CDS lines of one parent. It is named by its `protein_id`, or else its transcript, or else its
locus tag or ID, as the same program's protein FASTA names it. What a CDS does not say comes from the transcript
and the gene above it. The contigs may follow, after `##FASTA`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from famhouse.formats.files import InputFile
from famhouse.formats.proteomes.genes import Cds, Protein, Segment, span_of, unwrapped, without_database
from famhouse.formats.proteomes.headers import accession_of

_NO_PARENTS = {"exon", "intron", "five_prime_UTR", "three_prime_UTR", "start_codon", "stop_codon", "match_part"}
_PREFIX = re.compile(r"^(?:(?:CDS|cds|transcript|gene):|(?:cds|rna|gene)-)")
_GTF = re.compile(r'(\w+) "([^"]*)"')
_GO = re.compile(r"\|(\d{7})\|[^|,]*\|([A-Z]+)")

_MORE_NAMES = ("old_locus_tag", "transcript_id")

Tags = dict[str, str]


class _Line(NamedTuple):
    number: int
    contig: str
    type: str
    segment: Segment
    phase: int
    is_open: bool
    code: int | None
    tags: Tags


class Gff:
    """A file's coding sequences, and the contigs that it holds."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.dna: dict[str, str] = {}
        self._lengths: dict[str, int] = {}
        self._circular: set[str] = set()
        self._taxid: int | None = None
        self._organism: str | None = None
        self._parents: dict[tuple[str, str], _Line] = {}
        by_parent: dict[tuple[str | None, ...], list[_Line]] = defaultdict(list)
        for line in self._lines():
            tags = line.tags
            if line.type == "CDS":
                for parent in tags.get("parent", "").split(","):
                    own = parent or tags.get("id") or str(line.number)
                    by_parent[line.contig, parent, own, tags.get("protein_id"), tags.get("locus_tag")].append(line)
            elif "id" in tags:
                self._parents[line.contig, tags["id"]] = line
        self._lengths |= {name: len(bases) for name, bases in self.dna.items()}
        self.genes = [self._cds(str(key[1]), each) for key, lines in by_parent.items() for each in _by_protein(lines)]

    def _lines(self) -> Iterator[_Line]:
        code = None
        with self.file.text() as text:
            for number, row in enumerate(text, 1):
                if row.startswith((">", "##FASTA")):
                    for record in f"\n{row}{text.read()}".split("\n>")[1:]:
                        header, _, bases = record.partition("\n")
                        self.dna["".join(header.split()[:1])] = (
                            bases.replace("\n", "").replace(" ", "").replace("\t", "")
                        )
                    return
                if row.startswith("#"):
                    if found := re.match(r"##sequence-region\s+(\S+)\s+\d+\s+(\d+)", row):
                        self._lengths[unquote(found[1])] = int(found[2])
                    elif found := re.match(r"# Model Data:.*transl_table=(\d+)", row):
                        code = int(found[1])
                    elif found := re.match(r"# organism (\S+ .*\S)", row):
                        self._organism = found[1]
                elif len(cells := row.rstrip("\n").split("\t")) >= 9:
                    if cells[2] not in _NO_PARENTS:
                        yield self._line(number, cells, code)
                elif not row.isspace():
                    cause = f"a row of GFF3 has 9 columns with tabs between, and this has {len(cells)}"
                    raise self.file.error(number, f"{cause}: is the file cut short?")

    def _line(self, number: int, cells: list[str], code: int | None) -> _Line:
        contig, _, type, low, high, _, strand, phase, attributes = cells[:9]
        contig, is_reverse = unquote(contig), strand == "-"
        try:
            start, stop = int(low.strip("<> ")), int(high.strip("<> "))
        except ValueError:
            raise self.file.error(number, f"{low!r} and {high!r} are not a start and a stop") from None
        if type == "CDS" and (strand not in ("+", "-") or min(start, stop) < 1 or max(start, stop) >= 1 << 40):
            raise self.file.error(number, "a CDS needs a strand, + or -, and a start and a stop from 1")
        tags = _tags(attributes)
        if tags.get("is_circular", "").lower() == "true":
            self._circular.add(contig)
            self._lengths.setdefault(contig, stop)
        if type == "region" and (taxon := re.search(r"taxon:(\d{1,9})", attributes)):
            self._taxid = int(taxon[1])
        # The end at which translation begins may be cut off: NCBI, Prodigal and GenBank each have a mark for it.
        is_open = (
            ("end_range" if is_reverse else "start_range") in tags
            or tags.get("partial") in ("11", "01" if is_reverse else "10")
            or not (high if is_reverse else low).strip().isdecimal()
        )
        if tags.get("transl_table", "").isdecimal():
            code = int(tags["transl_table"])
        return _Line(
            number,
            contig,
            type,
            (start, stop, is_reverse),
            int(phase) if phase in ("1", "2") else 0,
            is_open,
            code,
            tags,
        )

    def _cds(self, parent_id: str, lines: list[_Line]) -> Cds:
        contig, length = lines[0].contig, self._lengths.get(lines[0].contig)
        segments, first = self._in_order(lines, length)
        tags, parent = first.tags, self._parents.get((contig, parent_id))
        top = parent and (self._parents.get((contig, parent.tags.get("parent", ""))) or parent)
        is_gene = parent is not None and parent.type.endswith("gene")
        transcript, gene = parent.tags if parent and not is_gene else {}, top.tags if top else {}
        known = gene | transcript | tags if parent else tags
        locus_tag = known.get("locus_tag")

        own_id, transcript_id = tags.get("id"), None if is_gene else parent_id
        if "start_type" in tags and own_id:
            own_id = f"{contig}_{own_id.rpartition('_')[2]}"
        if "pacid" in transcript:
            transcript_id = transcript.get("name")
        if (protein_id := tags.get("protein_id")) and (version := tags.get("version") or tags.get("protein_version")):
            protein_id = f"{protein_id}.{version}"
        given = [protein_id and without_database(protein_id), transcript_id, locus_tag, own_id, parent_id]
        names = [unquote(name) for name in given if name] or [f"{contig}_{segments[0][0]}"]
        name = _PREFIX.sub("", names[0])
        names += [unquote(each) for key in _MORE_NAMES if key in known for each in known[key].split(",")]

        # Ensembl and NCBI name a gene by its symbol if it has one. Others repeat its identifier.
        symbol = (
            known.get("gene") or known.get("gene_name") or (gene.get("name") if top is not parent or is_gene else None)
        )
        gene_id = locus_tag or known.get("gene_id") or gene.get("parent") or gene.get("id") or parent_id
        product = known.get("product") or gene.get("description", "").partition(" [Source")[0]
        circumference = length if contig in self._circular else None
        start, stop, strand = span_of(segments, circumference)
        protein = Protein(
            first.number,
            name,
            "",
            accession_of(name),
            None if not symbol or gene_id.startswith(symbol) else unquote(symbol),
            unquote(product) or None,
            self._taxid,
            self._organism,
            " ".join(names),
            _references(tags if not transcript else transcript | tags),
            unquote(gene_id) or name,
            unquote(locus_tag or known.get("gene_id", "")) or None,
            contig,
            start,
            stop,
            strand,
            circumference,
        )
        # Bakta marks a gene that the end of its contig cuts short as it does a pseudogene, but gives its protein.
        ends = [start <= 3, stop >= (length or stop + 3) - 2]
        is_cut = known.get("pseudo") == "True" and any(ends)
        is_pseudo = (
            (known.get("pseudo", "false").lower() != "false" and not is_cut)
            or "pseudogene" in known
            or (not protein_id and top is not None and top.type == "pseudogene")
        )
        has_start = not first.is_open and not (is_cut and ends[strand == "-"])
        exceptions = unquote(tags.get("transl_except", ""))
        return Cds(protein, segments, first.phase, has_start, first.code, exceptions, is_pseudo)

    def _in_order(self, lines: list[_Line], length: int | None) -> tuple[list[Segment], _Line]:
        """A protein's segments as they are translated, and the line of the first."""
        segments = [line.segment for line in lines]
        for at, (start, stop, is_reverse) in enumerate(segments):
            if stop < start:
                if not length:
                    raise self.file.error(lines[at].number, "this CDS stops before it starts")
                self._circular.add(lines[at].contig)
                segments[at] = (start, stop + length, is_reverse)
        # The pieces of a trans-spliced gene lie anywhere, and NCBI lists them in order.
        if len(lines) == 1 or len({each[2] for each in segments}) > 1 or "trans-" in lines[0].tags.get("exception", ""):
            return segments, lines[0]
        places = unwrapped(segments, length) if length and lines[0].contig in self._circular else segments
        order = sorted(range(len(lines)), key=lambda at: places[at], reverse=segments[0][2])
        return [segments[at] for at in order], lines[order[0]]


def _tags(attributes: str) -> Tags:
    """A line's attributes, with their keys in lower case and their values still escaped."""
    if attributes.startswith(("gene_id ", "transcript_id ")):
        tags = {key.lower(): value for key, value in _GTF.findall(attributes)}
        return tags | {"parent": tags.get("transcript_id") or tags.get("gene_id", "")}
    tags = {}
    for pair in attributes.split(";"):
        key, _, value = pair.partition("=")
        tags[key.strip().lower()] = value.strip()
    return tags


def _by_protein(lines: list[_Line]) -> list[list[_Line]]:
    """The lines of one parent. They are several proteins if several IDs each run over lines, as GFF3 allows."""
    if len(lines) == 1:
        return [lines]
    by_id = defaultdict(list)
    for line in lines:
        by_id[line.tags.get("id")].append(line)
    return [lines] if len(by_id) == len(lines) else list(by_id.values())


def _references(tags: Tags) -> str:
    found = [tags.get("dbxref"), tags.get("db_xref")]
    if "ec_number" in tags:
        found += [f"EC:{number}" for number in tags["ec_number"].split(",")]
    # NCBI lists each GO term twice, and gives its evidence with its name.
    if named := _GO.findall(f"{tags.get('go_function')} {tags.get('go_process')} {tags.get('go_component')}"):
        found += [f"GO:{number} {evidence}" for number, evidence in named]
    return ",".join(filter(None, found if named else [*found, tags.get("ontology_term")]))
