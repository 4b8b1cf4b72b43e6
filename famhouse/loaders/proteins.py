"""Cleans proteins from any format, and stores each distinct sequence once."""

from typing import TYPE_CHECKING

from famhouse.core.sql import Sql
from famhouse.errors import DataError, InputError
from famhouse.loaders.loader import Load
from famhouse.store.manifest import scan

if TYPE_CHECKING:
    from famhouse.store.staging import Staged
    from famhouse.store.transaction import Transaction

# The columns of the view `raw_proteins`, which a loader spools for `write_proteins`.
RAW_COLUMNS = {
    "source": "string",
    "file": "string",
    "line": "int64",
    "genome": "string",
    "is_reference": "bool",
    "protein": "string",
    "accession": "string",
    "gene": "string",
    "description": "string",
    "taxid": "int64",
    "sequence": "string",
}


def write_proteins(load: Load) -> None:
    """Stage the proteins of `raw_proteins`, their sequences, and what was odd about them."""
    session = load.session
    session.execute(Sql.beside(__file__, "clean_proteins").within("create or replace temp view cleaned as {}"))
    session.keep("new_proteins", "select * exclude (sequence) from cleaned")
    for file, line, cause in session.rows(Sql.beside(__file__, "refusals")):
        raise InputError(file, line, cause)
    load.write("proteins", Sql("select * from new_proteins where length > 0"))
    load.write("problems", Sql.beside(__file__, "protein_problems"))
    load.write("sequences", Sql("select distinct digest, sequence from cleaned where length > 0"), "")


def add_sequences(changes: "Transaction", staged: "list[Staged]") -> None:
    """Store the staged sequences that the warehouse does not have yet."""
    if not staged:
        return
    if len(staged) == 1 and not changes.manifest.tables.get("sequences"):
        changes.append(staged[0])
    else:
        rows = f"select distinct * from {scan([each.path for each in staged])} anti join store.sequences"
        changes.append(changes.stage("sequences", Sql(f"{rows} using (digest, sequence)"), ""))
    if digest := changes.session.value("select digest from store.sequences group by 1 having count(*) > 1"):
        raise DataError(f"two different sequences have the digest {digest}, so both cannot be stored")
