# Written by `make docs`.
from famhouse.loaders.alignments.load_alignment import LoadAlignment as LoadAlignment
from famhouse.loaders.alignments.load_hierarchy import LoadHierarchy as LoadHierarchy
from famhouse.loaders.alignments.load_hmms import LoadHmms as LoadHmms
from famhouse.loaders.alignments.load_labels import LoadLabels as LoadLabels
from famhouse.loaders.alignments.load_species_tree import LoadSpeciesTree as LoadSpeciesTree
from famhouse.loaders.annotations.load_annotations import LoadAnnotations as LoadAnnotations
from famhouse.loaders.annotations.load_ontology import LoadOntology as LoadOntology
from famhouse.loaders.hits.load_clusters import LoadClusters as LoadClusters
from famhouse.loaders.hits.load_hits import LoadHits as LoadHits
from famhouse.loaders.hits.load_presence import LoadPresence as LoadPresence
from famhouse.loaders.proteins.load_genomes import LoadGenomes as LoadGenomes
from famhouse.loaders.proteins.load_proteome import LoadProteome as LoadProteome
from famhouse.loaders.proteins.load_taxonomy import LoadTaxonomy as LoadTaxonomy
from famhouse.loaders.proteins.load_uniprot import LoadUniprot as LoadUniprot
