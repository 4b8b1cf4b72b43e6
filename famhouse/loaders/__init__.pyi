# Written by `make docs`.
from famhouse.loaders.load_alignment import LoadAlignment as LoadAlignment
from famhouse.loaders.load_annotations import LoadAnnotations as LoadAnnotations
from famhouse.loaders.load_clusters import LoadClusters as LoadClusters
from famhouse.loaders.load_genomes import LoadGenomes as LoadGenomes
from famhouse.loaders.load_hierarchy import LoadHierarchy as LoadHierarchy
from famhouse.loaders.load_hits import LoadHits as LoadHits
from famhouse.loaders.load_hmms import LoadHmms as LoadHmms
from famhouse.loaders.load_labels import LoadLabels as LoadLabels
from famhouse.loaders.load_ontology import LoadOntology as LoadOntology
from famhouse.loaders.load_proteome import LoadProteome as LoadProteome
from famhouse.loaders.load_taxonomy import LoadTaxonomy as LoadTaxonomy
from famhouse.loaders.load_uniprot import LoadUniprot as LoadUniprot
