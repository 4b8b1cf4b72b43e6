from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.formats import taxdump
from famhouse.loaders.loader import Load, Loader


class LoadTaxonomy(Loader):
    """Load NCBI's taxonomy: nodes.dmp, names.dmp and optionally merged.dmp, or the folder that holds them.

    It gives genomes the species, phylum and domain of their taxid, where `load genomes` gave none.
    """

    kind = "taxonomy"

    def read(self, load: Load) -> None:
        from famhouse.formats.blocks import numbered_lines

        session = load.session
        given = load.files(taxdump.dump_files)
        files = {taxdump.dump_kind(file): file for file in given}
        if len(files) < len(given) or not {"nodes", "names"} <= files.keys():
            raise UsageError("give one nodes.dmp and one names.dmp together, and merged.dmp if you have it")
        loaded = session.value("select name from store.sources where kind = 'taxonomy'")
        if loaded and self.source not in (None, loaded):
            raise UsageError(f"a warehouse has one taxonomy: to replace it, give --source {loaded} --release LABEL")
        source = load.source(loaded or "ncbi", list(files.values()))

        session.keep("merged", "select 0 as taxid, 0 as other_taxid where false")
        for kind, file in files.items():
            load.spool_tables("lines", numbered_lines(file))
            session.keep(kind, Sql.beside(taxdump.__file__, "taxdump", kind=kind))
            if line := session.value(f"select min(line) from {kind} where is_faulty"):
                raise file.error(line, f"this is not a whole row of {kind}.dmp: is the file cut short?")
            if line := session.value(f"select max(line) from {kind} group by taxid having count(*) > 1 order by 1"):
                raise file.error(line, "this taxon is listed twice")
        if line := session.value("select min(line) from nodes anti join names using (taxid)"):
            raise files["nodes"].error(line, f"this taxon has no scientific name: is {files['names'].name} cut short?")
        session.keep("lineages", Sql.beside(__file__, "lineages"))
        if line := session.value("select min(line) from nodes anti join lineages using (taxid)"):
            raise files["nodes"].error(line, "this taxon's parents lead round in a circle, not to the root")
        load.write("taxa", Sql.beside(__file__, "named_taxa"), source)
