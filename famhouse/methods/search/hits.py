"""What every search engine gives. Positions count from 1 and are inclusive."""

import pyarrow as pa

HITS = pa.schema(
    {"query": pa.int64(), "subject": pa.int64(), "identity": pa.float32(), "evalue": pa.float64()}
    | {"bitscore": pa.float32()}
    | dict.fromkeys(["query_start", "query_stop", "subject_start", "subject_stop"], pa.int32())
)
