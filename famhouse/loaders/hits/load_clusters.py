from typing import Annotated

from famhouse.core.console import log
from famhouse.core.sql import Sql
from famhouse.errors import UsageError
from famhouse.formats.clusters import as_in_proteome, read_clusters
from famhouse.loaders.identifiers.genomes import match_genomes
from famhouse.loaders.loader import Load, NamedLoader

COLUMNS = {"file": "string", "line": "int64"} | dict.fromkeys(["cluster", "name", "scope", "plain"], "string")


class LoadClusters(NamedLoader):
    """Load clusters: OrthoFinder's orthogroups, mcl's output, or a table of cluster, protein and perhaps genome.

    Roary, Panaroo, OrthoMCL, CD-HIT and MMseqs2 are read too. The view `clusters` has them under their name.
    """

    any_genome: Annotated[bool, "Ignore the file's names for genomes, and find each protein by its own."] = False

    kind = "clusters"

    def read(self, load: Load) -> None:
        if self.name and self.source and self.name != self.source:
            raise UsageError("clusters are known by their source's name: give --name or --source, not both")
        files = load.files()
        source, name = self.declare(load, files)
        session = load.session
        if session.value("select count(*) from store.runs where run = $name", name=name):
            raise UsageError(f"{name!r} is the name of a run: choose another --name")
        rows = (
            (file.name, line, cluster, protein, "" if self.any_genome else genome, as_in_proteome(protein))
            for file in files
            for line, cluster, protein, genome in read_clusters(file)
        )
        if not load.spool("new_members", COLUMNS, rows):
            raise files[0].error(1, "the file holds no clusters")
        if shared := session.value(
            "select min(cluster) from new_members group by cluster having count(distinct file) > 1"
        ):
            raise UsageError(f"several of the files have a cluster {shared}: load them one at a time")
        load.write("imported_clusters", Sql("select distinct cluster, name, scope from new_members"), source)
        firsts = (
            "select name, scope, if(plain <> name, [plain], null) as other_names, arg_min(file, line) as file, "
            "min(line) as line from new_members group by name, scope, plain"
        )
        load.write("mentions", Sql(firsts), source)
        in_several = (
            "select arg_max(file, line) as file, max(line) as line, 'protein in several clusters' as problem, "
            "name as detail from new_members group by name, scope having count(distinct cluster) > 1"
        )
        load.write("problems", Sql(in_several), source)

        genomes = set(session.column("select distinct genome from store.proteins"))
        strangers = set(session.column("select distinct scope from new_members where scope <> ''")) - genomes
        strangers -= match_genomes(strangers, genomes).keys()
        if genomes and strangers:
            log.warning(
                f"No genome is called {', '.join(sorted(strangers)[:3])}. "
                "If those proteins are loaded under another genome's name, add --any-genome."
            )

    def likeness(self) -> Sql:
        return Sql("select source, name as key from store.imported_clusters")
