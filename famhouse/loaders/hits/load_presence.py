from functools import partial

from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.loaders.loader import Load, NamedLoader


class LoadPresence(NamedLoader):
    """Load a gene-by-genome matrix: an .Rtab, a table of 0 and 1 or of counts, or Roary's or Panaroo's CSV.

    It needs no proteomes. The view `presence` has it, and `query trait --clusters NAME` scores its genes.
    """

    kind = "presence"

    def read(self, load: Load) -> None:
        import pyarrow as pa

        from famhouse.formats.presence import read_matrix

        if len(self.files) > 1 or (self.name and self.source and self.name != self.source):
            raise UsageError("a matrix is one file, known by one name: give --name or --source, and load each apart")
        source, name = self.declare(load, files := load.files())
        if load.session.rows("from runs where run = $name", name=name):
            raise UsageError(f"{name!r} is the name of a run or of loaded clusters: choose another --name")
        genes, genomes, (gene, genome, copies) = read_matrix(files[0], partial(load.problem, source, files[0]))
        named = pa.DictionaryArray.from_arrays
        load.write(
            "presence", pa.table({"gene": named(gene, genes), "name": named(genome, genomes), "copies": copies}), source
        )
        load.write("presence_genomes", {"name": genomes}, source)

    def likeness(self) -> Sql:
        return Sql("select source, name as key from store.presence_genomes")
