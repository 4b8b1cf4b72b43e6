# Written by `make docs`.
from collections.abc import Sequence

from famhouse.queries.annotations.export_annotations import ExportAnnotations as ExportAnnotations
from famhouse.queries.annotations.query_suggested_names import SuggestedNames as SuggestedNames
from famhouse.queries.clusters.export_alignment import ExportAlignment as ExportAlignment
from famhouse.queries.clusters.export_gene_tree import ExportGeneTree as ExportGeneTree
from famhouse.queries.clusters.export_presence import ExportPresence as ExportPresence
from famhouse.queries.clusters.export_supermatrix import ExportSupermatrix as ExportSupermatrix
from famhouse.queries.clusters.plot_cluster_sizes import PlotClusterSizes as PlotClusterSizes
from famhouse.queries.clusters.plot_gene_tree import PlotGeneTree as PlotGeneTree
from famhouse.queries.clusters.plot_pangenome import PlotPangenome as PlotPangenome
from famhouse.queries.clusters.plot_presence import PlotPresence as PlotPresence
from famhouse.queries.clusters.query_alignment import Alignment as Alignment
from famhouse.queries.clusters.query_cluster_matrix import ClusterMatrix as ClusterMatrix
from famhouse.queries.clusters.query_completeness import Completeness as Completeness
from famhouse.queries.clusters.query_orthologues import Orthologues as Orthologues
from famhouse.queries.families.export_domains import ExportDomains as ExportDomains
from famhouse.queries.families.export_hmms import ExportHmms as ExportHmms
from famhouse.queries.families.plot_divergence_events import PlotDivergenceEvents as PlotDivergenceEvents
from famhouse.queries.families.plot_domains import PlotDomains as PlotDomains
from famhouse.queries.families.plot_family_calibration import PlotFamilyCalibration as PlotFamilyCalibration
from famhouse.queries.families.plot_family_errors import PlotFamilyErrors as PlotFamilyErrors
from famhouse.queries.families.plot_new_families import PlotNewFamilies as PlotNewFamilies
from famhouse.queries.genomes.plot_copies import PlotCopies as PlotCopies
from famhouse.queries.genomes.plot_genome_content import PlotGenomeContent as PlotGenomeContent
from famhouse.queries.genomes.plot_neighbourhood import PlotNeighbourhood as PlotNeighbourhood
from famhouse.queries.genomes.query_copies import Copies as Copies
from famhouse.queries.genomes.query_enriched_in_genomes import EnrichedInGenomes as EnrichedInGenomes
from famhouse.queries.genomes.query_enriched_in_proteins import EnrichedInProteins as EnrichedInProteins
from famhouse.queries.genomes.query_neighbours import Neighbours as Neighbours
from famhouse.queries.genomes.query_paralogues import Paralogues as Paralogues
from famhouse.queries.genomes.query_term_counts import TermCounts as TermCounts
from famhouse.queries.genomes.query_trait_candidates import TraitCandidates as TraitCandidates
from famhouse.queries.go.export_cafa import ExportCafa as ExportCafa
from famhouse.queries.go.export_gaf import ExportGaf as ExportGaf
from famhouse.queries.go.plot_go_calibration import PlotGoCalibration as PlotGoCalibration
from famhouse.queries.go.plot_go_grid import PlotGoGrid as PlotGoGrid
from famhouse.queries.go.plot_go_precision_recall import PlotGoPrecisionRecall as PlotGoPrecisionRecall
from famhouse.queries.go.query_go_proteins import GoProteins as GoProteins
from famhouse.queries.hierarchies.export_hierarchy import ExportHierarchy as ExportHierarchy
from famhouse.queries.hierarchies.plot_compare import PlotCompare as PlotCompare
from famhouse.queries.hierarchies.plot_contrast_alignment import PlotContrastAlignment as PlotContrastAlignment
from famhouse.queries.hierarchies.plot_diversity import PlotDiversity as PlotDiversity
from famhouse.queries.hierarchies.plot_pattern_heatmap import PlotPatternHeatmap as PlotPatternHeatmap
from famhouse.queries.hierarchies.plot_sequence_contributions import PlotSequenceContributions as PlotSequenceContributions
from famhouse.queries.hierarchies.query_atypical_sequences import AtypicalSequences as AtypicalSequences
from famhouse.queries.hierarchies.query_compare import Compare as Compare
from famhouse.queries.hierarchies.query_misaligned_regions import MisalignedRegions as MisalignedRegions
from famhouse.queries.hierarchies.query_sequence_path import SequencePath as SequencePath
from famhouse.queries.hierarchies.query_signature import Signature as Signature
from famhouse.queries.hierarchies.query_unsupported_nodes import UnsupportedNodes as UnsupportedNodes
from famhouse.queries.profiles.export_species_tree import ExportSpeciesTree as ExportSpeciesTree
from famhouse.queries.profiles.plot_profile_cut import PlotProfileCut as PlotProfileCut
from famhouse.queries.profiles.plot_profiles import PlotProfiles as PlotProfiles
from famhouse.queries.profiles.query_partners import Partners as Partners
from famhouse.queries.profiles.query_profile_groups import ProfileGroups as ProfileGroups
from famhouse.queries.profiles.query_trait import Trait as Trait
from famhouse.queries.reports import Query
from famhouse.queries.subgroups.export_representatives import ExportRepresentatives as ExportRepresentatives
from famhouse.queries.subgroups.export_subgroup_alignment import ExportSubgroupAlignment as ExportSubgroupAlignment
from famhouse.queries.subgroups.export_subgroup_hmms import ExportSubgroupHmms as ExportSubgroupHmms
from famhouse.queries.subgroups.export_subgroup_tree import ExportSubgroupTree as ExportSubgroupTree
from famhouse.queries.subgroups.plot_subgroup_levels import PlotSubgroupLevels as PlotSubgroupLevels
from famhouse.queries.subgroups.plot_subgroup_logos import PlotSubgroupLogos as PlotSubgroupLogos
from famhouse.queries.subgroups.plot_subgroup_tree import PlotSubgroupTree as PlotSubgroupTree
from famhouse.queries.subgroups.query_representatives import Representatives as Representatives
from famhouse.queries.warehouse.export_duckdb import ExportDuckdb as ExportDuckdb
from famhouse.queries.warehouse.export_fasta import ExportFasta as ExportFasta
from famhouse.queries.warehouse.export_table import ExportTable as ExportTable

class AccessoryClusters(Query):
    run: str | None = ...

class Architectures(Query):
    families: bool = ...
    containing: str | None = ...
    genomes: Sequence[str] = ...
    run: str | None = ...

class ClusterDomains(Query):
    cluster: str
    run: str | None = ...
    families: str | None = ...

class ConservedUnknowns(Query):
    genomes: int = ...
    run: str | None = ...

class CoreClusters(Query):
    share: float = ...
    run: str | None = ...

class DivergenceEvents(Query):
    confidence: float = ...
    level: int = ...
    run: str | None = ...

class FamilyCounts(Query):
    confidence: float = ...
    superfamily: str | None = ...
    genomes: Sequence[str] = ...
    run: str | None = ...

class GoTerms(Query):
    genome: str | None = ...
    protein: str | None = ...
    min_score: float = ...
    run: str | None = ...

class MissingClusters(Query):
    genome: str
    share: float = ...
    run: str | None = ...

class NewFamilies(Query):
    superfamily: str | None = ...
    run: str | None = ...

class Relatives(Query):
    protein: str
    genome: str | None = ...
    run: str | None = ...

class Search(Query):
    text: str
    genome: str | None = ...
    limit: int = ...

class SimilarGenomes(Query):
    genome: str
    run: str | None = ...

class Subfamilies(Query):
    parent: str | None = ...
    residues: int = ...
    run: str | None = ...

class SubgroupCounts(Query):
    run: str | None = ...

class Subgroups(Query):
    run: str | None = ...

class UniqueClusters(Query):
    genome: str | None = ...
    run: str | None = ...
