"""Calls a search program on two blocks of sequences. Programs see only row numbers, never users' names."""

import re
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from famhouse.core.stop import run_program
from famhouse.errors import DataError, UsageError
from famhouse.methods.search.engines import ENGINES, MAX_EVALUE, SEARCH_SPACE, SEARCHED_SEQUENCES
from famhouse.methods.search.hits import HITS

FIELDS = "qseqid sseqid pident evalue bitscore qstart qend sstart send"
# With one index chunk, DIAMOND takes about 10 bytes for each residue of a block of subjects, and as much for the
# queries. The rest is for its hits and for our own copy of the sequences.
DIAMOND_BYTES_PER_RESIDUE = 28
# MMseqs2's tables take 880 MB whatever is searched, but it refuses to start under a limit of about 1,300 MB.
MMSEQS_MIN_MEMORY, MMSEQS_MIN_LIMIT = 1 << 30, 1300 << 20


def search(engine: str, queries: Path, subjects: Path, memory: int, threads: int) -> pa.RecordBatchReader:
    """The hits between two Parquet files of (digest, sequence), by digest."""

    def batches() -> Iterator[pa.RecordBatch]:
        query, subject = pq.read_table(queries), pq.read_table(subjects)
        with tempfile.TemporaryDirectory(dir=queries.parent) as folder:
            if ENGINES[engine].is_ours:
                found = _builtin(engine, query, None if queries == subjects else subject, threads)
            elif engine == "phmmer":
                found = _phmmer(query["sequence"].to_pylist(), subject["sequence"].to_pylist(), threads)
            else:
                found = _outside(engine, query, subject, Path(folder), memory, threads)
            for batch in found:
                digests = [query["digest"].take(batch["query"]), subject["digest"].take(batch["subject"])]
                rows = [d.combine_chunks() for d in digests] + batch.columns[2:]
                yield pa.record_batch(rows, schema=HITS)

    return pa.RecordBatchReader.from_batches(HITS, batches())


def program_version(engine: str) -> str:
    if ENGINES[engine].program is None:
        return f"{ENGINES[engine].package} {version(ENGINES[engine].package)}"
    command = {"diamond": "diamond version", "blast": "blastp -version", "mmseqs": "mmseqs version"}[engine]
    return _call(command, Path.cwd()).partition("\n")[0]


def _outside(
    engine: str, query: pa.Table, subject: pa.Table, folder: Path, memory: int, threads: int
) -> Iterator[pa.RecordBatch]:
    residues = 0
    for name, block in (("queries", query), ("subjects", subject)):
        sequences = [re.sub("[UOJ]", "X", sequence) for sequence in block["sequence"].to_pylist()]
        residues = sum(map(len, sequences))
        (folder / f"{name}.fa").write_text("".join(f">{row}\n{each}\n" for row, each in enumerate(sequences)))
    # MMseqs2 cannot be told a search space, so its E-values are scaled afterwards.
    scale = SEARCH_SPACE / residues if engine == "mmseqs" else 1.0
    for command in _commands(engine, len(subject), MAX_EVALUE / scale, memory, threads):
        _call(command, folder)
    if (folder / "hits.tsv").stat().st_size:
        for batch in pyarrow.csv.open_csv(
            folder / "hits.tsv",
            pyarrow.csv.ReadOptions(column_names=HITS.names, block_size=1 << 24),
            pyarrow.csv.ParseOptions(delimiter="\t"),
            pyarrow.csv.ConvertOptions(column_types=HITS),
        ):
            yield batch.set_column(3, "evalue", pa.array(batch["evalue"].to_numpy() * scale))


def _commands(engine: str, subjects: int, evalue: float, memory: int, threads: int) -> list[str | list[str]]:
    """Sensitive settings, and no cap on hits: one would let near relatives crowd out a distant genome."""
    if engine == "diamond":
        block = min(2.0, memory / DIAMOND_BYTES_PER_RESIDUE / 1e9)
        return [
            f"diamond blastp --query queries.fa --db subjects.fa --out hits.tsv --sensitive --max-target-seqs 0 "
            f"--evalue {evalue} --dbsize {SEARCH_SPACE} --block-size {block:.3f} --index-chunks 1 "
            f"--threads {threads} --tmpdir . --quiet --ignore-warnings --outfmt 6 {FIELDS}",
        ]
    if engine == "blast":
        search = (
            f"blastp -query queries.fa -db db -out hits.tsv -max_target_seqs {subjects} -max_hsps 1 "
            f"-evalue {evalue} -dbsize {SEARCH_SPACE} -num_threads {threads} -outfmt"
        )
        return ["makeblastdb -in subjects.fa -dbtype prot -out db", [*search.split(), f"6 {FIELDS}"]]
    if memory < MMSEQS_MIN_MEMORY:
        raise UsageError(f"MMseqs2 needs 1GB, and has {memory >> 20}MB: raise --memory, or use --engine builtin")
    memory = max(memory, MMSEQS_MIN_LIMIT)
    return [
        f"mmseqs easy-search queries.fa subjects.fa hits.tsv tmp --dbtype 1 -s 7.5 --max-seqs {subjects} -e {evalue} "
        f"--max-seq-len 100000 --split-memory-limit {memory >> 20}M --threads {threads} -v 1 "
        "--format-output query,target,pident,evalue,bits,qstart,qend,tstart,tend"
    ]


def _call(command: str | list[str], folder: Path) -> str:
    words = command.split() if isinstance(command, str) else command
    done = run_program(words, folder)
    if done.returncode:
        raise DataError(f"{words[0]} failed with status {done.returncode}: {(done.stderr or done.stdout)[-500:]}")
    return done.stdout


def _builtin(engine: str, query: pa.Table, subject: pa.Table | None, threads: int) -> Iterator[pa.RecordBatch]:
    from famhouse.methods.search import builtin

    sides = query["sequence"].to_pylist(), None if subject is None else subject["sequence"].to_pylist()
    return builtin.search(*sides, builtin.SENSITIVE if engine == "sensitive" else builtin.STANDARD, threads)


def _phmmer(queries: list[str], subjects: list[str], threads: int) -> Iterator[pa.RecordBatch]:
    import pyhmmer
    from pyhmmer.easel import Alphabet, DigitalSequenceBlock, TextSequence

    amino: Any = Alphabet.amino()
    query_block, subject_block = (
        DigitalSequenceBlock(amino, (TextSequence(name=str(i), sequence=s).digitize(amino) for i, s in enumerate(side)))
        for side in (queries, subjects)
    )
    size = SEARCHED_SEQUENCES
    rows = []
    for hits in pyhmmer.hmmer.phmmer(query_block, subject_block, cpus=threads, Z=size, domZ=size, E=MAX_EVALUE):
        for hit in hits.reported:
            best = hit.best_domain.alignment
            pairs = zip(best.hmm_sequence.upper(), best.target_sequence.upper(), strict=True)
            identity = 100 * sum(a == b for a, b in pairs) / len(best.hmm_sequence)
            spans = best.hmm_from, best.hmm_to, best.target_from, best.target_to
            rows.append((int(hits.query.name), int(hit.name), identity, hit.evalue, hit.score, *spans))
    if rows:
        yield pa.record_batch(list(zip(*rows, strict=True)), schema=HITS)
