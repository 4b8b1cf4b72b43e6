"""Fits the confidence of `run annotate`, and writes the coefficients that ship: python -m benchmarks.fit_annotation

No protein of E. coli, of budding yeast or of Pyrococcus is an example, since those are what the benchmarks test.
"""

import json
import re
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.linear_model import LogisticRegression

from benchmarks import new_genomes
from benchmarks.harness import CACHE, prokaryotes
from famhouse import Warehouse
from famhouse.methods.annotation import names, transfer
from famhouse.methods.annotation.votes import FEATURES, Hits

CURATED = ("bsubtilis", "mycobacterium", "salmonella", "synechocystis", "synechococcus")
PROTEINS = """
    select genome, protein, digest, length, gene, if(is_uncharacterised, null, description) as product
    from store.genome_proteins
"""
PROKARYOTE_HITS = "from store.searched_hits where query in (select digest from store.proteins where genome = $genome)"


def as_hits(found, lengths, source_lengths):
    """A frame of the search's columns, in which `query` and `subject` are places in the two arrays."""
    protein, source, bits = found["query"].to_numpy(), found.subject.to_numpy(), found.bitscore.to_numpy(float)
    coverage = (found.query_stop - found.query_start + 1).to_numpy() / lengths[protein]
    source_coverage = (found.subject_stop - found.subject_start + 1).to_numpy() / source_lengths[source]
    return Hits.of(protein, source, bits, found.identity.to_numpy() / 100, coverage, source_coverage)


def sources_of(count, **columns):
    return pa.table({kind: columns.get(kind, pa.nulls(count)) for kind in ("product", "gene", "ec", "ko")})


def enzyme_examples(genomes, identities=(60, 90)):
    """Genomes against Swiss-Prot less all that is so identical to them. Only proteins that it has are judged."""
    entries = new_genomes.swiss_prot()
    numbers = new_genomes.ec_numbers(entries).groupby("accession").term.agg(list)
    listed = [numbers_ if isinstance(numbers_, list) else [] for numbers_ in entries.accession.map(numbers)]
    truth = {
        name: {level for each in its for level in transfer.ec_levels(each)}
        for name, its in zip(entries.accession, listed, strict=True)
    }
    for genome in genomes:
        proteins, found = new_genomes.proteome(genome), new_genomes.hits_of(genome)
        for identity in identities:
            kept = found[~new_genomes.too_close(genome, entries, identity)[found.subject]]
            hits = as_hits(kept, *(each.sequence.str.len().to_numpy() for each in (proteins, entries)))
            for each in transfer.proposals(hits, sources_of(len(entries), ec=listed)):
                own = [truth.get(name) for name in proteins.accession.to_numpy()[each.hits.protein]]
                yield each, [None if its is None else term in its for term, its in zip(each.terms, own, strict=True)]


def is_right(model, term, own, source):
    """A name is right if it is the curator's, or comes from a gene of the same symbol: synonyms are many."""
    same_gene = bool(own.gene and source.gene and own.gene.lower() == source.gene.lower())
    if model == "gene":
        return same_gene if own.gene else None
    if model == "product":
        return bool(own.product) and (same_gene or names.key_of(term) == names.key_of(own.product))
    words = set(names.key_of(re.sub(" (family|domain) protein$", "", term)).split())
    return (same_gene or words <= set(names.key_of(own.product).split())) if own.product else None


def name_examples(genomes):
    """The Swiss-Prot entries of genomes: from all other prokaryotes, from other phyla, and from curated genomes."""
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        warehouse = Warehouse(prokaryotes(Path(folder)))
        proteins = warehouse.sql(f"{PROTEINS} order by all").df().astype({"gene": object, "product": object})
        proteins = proteins.where(proteins.notna(), None)
        phyla = proteins.genome.map(dict(warehouse.sql("select genome, phylum from genomes").rows()))
        found = {genome: warehouse.sql(PROKARYOTE_HITS, genome=genome).df() for genome in genomes}
    rows, places = list(proteins.itertuples()), proteins.reset_index()[["index", "digest", "genome"]]
    sources = sources_of(len(rows), product=proteins["product"], gene=proteins.gene)
    is_curated = proteins.protein.str.startswith("sp|").to_numpy()
    for genome in genomes:
        own = places[places.genome == genome].drop_duplicates("digest").set_index("digest")["index"]
        pairs = found[genome].merge(places[places.genome != genome], left_on="subject", right_on="digest")
        pairs = pairs.assign(query=pairs["query"].map(own), subject=pairs["index"])
        for allowed in (np.ones(len(rows), bool), (phyla != phyla[own.iloc[0]]).to_numpy(), is_curated):
            hits = as_hits(pairs[allowed[pairs.subject]], *[proteins.length.to_numpy()] * 2)
            for each in transfer.proposals(hits, sources):
                judged = zip(each.terms, each.hits.protein, each.hits.source, strict=True)
                yield each, [is_right(each.model, t, rows[p], rows[s]) if is_curated[p] else None for t, p, s in judged]


def by_model(*examples):
    """The features and the truth of the proposals that can be judged."""
    gathered = defaultdict(list)
    for each, truth in (example for some in examples for example in some):
        gathered[each.model].append(pd.DataFrame(each.features).assign(truth=np.array(truth, float)).dropna())
    frames = {model: pd.concat(parts) for model, parts in gathered.items()}
    return {
        model: (frame.drop(columns="truth").to_numpy(), frame.truth.to_numpy())
        for model, frame in frames.items()
        if len(frame)
    }


def alone(model, features):
    """The features as `Hits.alone` would have them."""
    if model == "general":
        return features
    named = pd.DataFrame(features, columns=FEATURES)
    return named.assign(**{"orthologues' share": named["share"], "reciprocity": 1, "is reciprocal": 1}).to_numpy()


def main():
    fitted = {}
    for model, (features, truth) in by_model(enzyme_examples(new_genomes.FITTED), name_examples(CURATED)).items():
        for name, given in [(model, features), (f"{model}, alone", alone(model, features))]:
            regression = LogisticRegression(solver="newton-cholesky").fit(given, truth)
            fitted[name] = np.append(regression.coef_, regression.intercept_).round(3).tolist()
    # There are no curated KOs to fit to. Like an EC number, a KO stands for a function that orthologues share.
    fitted["ko"], fitted["ko, alone"] = fitted["ec"], fitted["ec, alone"]
    lines = ",\n".join(f"  {json.dumps(model)}: {json.dumps(values)}" for model, values in sorted(fitted.items()))
    transfer.COEFFICIENTS.write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main()
