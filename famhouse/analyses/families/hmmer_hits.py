"""Gives HMMER the pairs of model and sequence that the screen chose."""

import pyarrow as pa
from pyhmmer.plan7 import Pipeline

from famhouse.analyses.families.paths import path_of
from famhouse.methods.hmms import AMINO, digital, from_bytes

# Z is 1, so that what is reported does not depend on what else is searched: E-values are derived later.
REPORTED_P = 1e-3

SCHEMA = pa.schema(
    {
        **dict.fromkeys(["digest", "model"], pa.int64()),
        **dict.fromkeys(["start", "model_start"], pa.int32()),
        "path": pa.string(),
        **dict.fromkeys(["bits", "sequence_bits"], pa.float32()),
    }
)


def hmmer_hits(models: pa.Table) -> pa.Table:
    """The rows of `model_hits` for some models (model, hmm, digests, sequences)."""
    pipeline = Pipeline(AMINO, Z=1, domZ=1, E=REPORTED_P)
    rows = []
    for each in models.to_pylist():
        pairs = [{"digest": digest, "model": each["model"], "start": 0} for digest in each["digests"]]
        found = {
            (int(hit.name), domain.alignment.target_from): {
                "start": domain.alignment.target_from,
                "model_start": domain.alignment.hmm_from,
                "path": path_of(domain.alignment.target_sequence),
                "bits": domain.score,
                "sequence_bits": hit.score,
            }
            for hit in pipeline.search_hmm(from_bytes(each["hmm"]), digital(each["sequences"])).reported
            for domain in hit.domains.reported
        }
        with_hits = {place for place, _ in found}
        rows += [pairs[place] | hit for (place, _), hit in found.items()]
        rows += [pair for place, pair in enumerate(pairs) if place not in with_hits]
        pipeline.clear()
    return pa.Table.from_pylist(rows, SCHEMA)
