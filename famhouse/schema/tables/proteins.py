"""Genomes, their proteins, and the names by which other files mention them."""

from sqlalchemy import ARRAY, BigInteger, Boolean, Integer, Text

from famhouse.schema.declare import column, key, table

table(
    "sequences",
    "Each distinct sequence, once.",
    column("pool", Text, "Always empty: sequences belong to no one source."),
    key("digest", BigInteger, "The first 63 bits of the sequence's MD5."),
    column("sequence", Text, "The residues, in upper case."),
    row_group=8192,
)

table(
    "proteins",
    "The proteins of genomes and references.",
    column("source", Text, "The source that gave the protein."),
    key("protein", Text, "The protein's identifier, as its file gave it."),
    key("genome", Text, "The genome, or the reference."),
    column("is_reference", Boolean, "Whether it belongs to a reference rather than a genome."),
    column("accession", Text, "Its UniProt, RefSeq or INSDC accession."),
    column("gene", Text, "Its gene symbol."),
    column("description", Text, "Its name or description."),
    column("taxid", Integer, "The NCBI taxon."),
    column("length", Integer, "Its number of residues."),
    column("digest", BigInteger, "The digest of its sequence, which identical proteins share."),
    row_group=32_768,
)

table(
    "protein_aliases",
    "Further names that a proteome's file gives its proteins, such as locus tags.",
    key("source", Text, "The source that gave the name."),
    key("alias", Text, "The name."),
    key("genome", Text, "The genome, or the reference."),
    key("protein", Text, "The protein's identifier."),
)

table(
    "genes",
    "The loci of proteins, where a file names their genes or gives their positions.",
    column("source", Text, "The source that gave the protein."),
    column("genome", Text, "The genome."),
    column("protein", Text, "The protein's identifier."),
    column("gene_id", Text, "What tells the gene from the genome's others. Its isoforms share it."),
    column("locus_tag", Text, "The gene's locus tag."),
    column("contig", Text, "The contig or chromosome."),
    column("start", BigInteger, "The lowest base of the coding sequence, from 1, whatever the strand."),
    column("stop", BigInteger, "Its highest base. Past the origin of a circular contig, the numbering runs on."),
    column("strand", Text, "`+` or `-`."),
    column("circumference", BigInteger, "The contig's length, if it is circular."),
)

table(
    "uniprot_entries",
    "UniProt's entries. `links` joins them to proteins, and those that are no proteome's are added to `proteins`.",
    key("source", Text, "The source."),
    key("accession", Text, "The primary accession."),
    column("genome", Text, "The genome or reference that the load gave it."),
    column("is_reference", Boolean, "Whether that is a reference."),
    column("is_named", Boolean, "Whether the user named it. If not, a loaded proteome of these entries stands for it."),
    column("entry_name", Text, "The entry's name, such as `CSPA_ECOLI`."),
    column("is_reviewed", Boolean, "Whether it is in Swiss-Prot rather than TrEMBL."),
    column("secondary_accessions", ARRAY(Text), "Accessions that were merged into it."),
    column("isoforms", ARRAY(Text), "The identifiers of its isoforms."),
    column("other_names", ARRAY(Text), "Its locus tags, and its identifiers in RefSeq, SGD and PomBase."),
    column("gene", Text, "Its gene symbol."),
    column("description", Text, "Its recommended or submitted name."),
    column("taxid", Integer, "The NCBI taxon."),
    column("organism", Text, "The organism's scientific name."),
    column("lineage", Text, "The organism's lineage from the top, joined by `; `."),
    column("features", Text, "A line for each feature: its key and location, as the flat file writes them."),
    column("length", Integer, "Its number of residues; null if the file gave no sequence."),
    column("digest", BigInteger, "The digest of its sequence."),
    row_group=32_768,
)

table(
    "organisms",
    "The organism that a genome's own files name.",
    key("source", Text, "The source."),
    key("genome", Text, "The genome."),
    column("name", Text, "The organism's name."),
)

table(
    "taxa",
    "NCBI's taxonomy, with what each taxon lies under.",
    key("source", Text, "The source."),
    key("taxid", Integer, "The taxon, or one that was merged into it."),
    column("current_taxid", Integer, "The taxon itself, or the one that it was merged into."),
    column("parent", Integer, "The taxon above it."),
    column("rank", Text, "Its rank."),
    column("name", Text, "Its scientific name."),
    column("species", Text, "The species at or above it."),
    column("genus", Text, "The genus at or above it."),
    column("phylum", Text, "The phylum at or above it."),
    column("domain", Text, "The domain of life, or `Viruses`."),
)

table(
    "genome_facts",
    "What `load genomes` said of each genome.",
    column("source", Text, "One source per genome."),
    key("genome", Text, "The genome's name."),
    column("taxid", Integer, "The NCBI taxon."),
    column("species", Text, "The organism's name."),
    column("domain", Text, "The domain of life."),
    column("phylum", Text, "The phylum."),
)

table(
    "traits",
    "The traits of genomes.",
    column("source", Text, "One source per genome."),
    key("genome", Text, "The genome's name."),
    key("trait", Text, "The trait: a column of the genome table."),
    column("value", Text, "Its value, as written."),
)

table(
    "genome_aliases",
    "The genomes that sources mean by names that are not quite theirs. They are matched again when genomes change.",
    key("source", Text, "The source that uses the name."),
    key("name", Text, "The name, such as `SIM01` or `sim01.faa`."),
    column("genome", Text, "The genome that it fits, and no other."),
)

table(
    "genome_rows",
    "Where a genome table describes each genome.",
    key("source", Text, "One source per genome."),
    column("file", Text, "The file that last described it."),
    column("line", BigInteger, "The line."),
)

table(
    "mentions",
    "The names by which a source refers to proteins. They are resolved again whenever proteins change.",
    key("source", Text, "The source that uses the name."),
    key("name", Text, "The name, as the source's rows hold it."),
    key("scope", Text, "The genome to look in; empty for all."),
    column("other_names", ARRAY(Text), "Identifiers to try next, in order."),
    column("symbol", Text, "A gene symbol to try last, if it is unique in its genome."),
    column("taxid", Integer, "The taxon that the source gives, which settles between genomes."),
    column("file", Text, "The file that first uses the name."),
    column("line", BigInteger, "The line that first uses it, where it is known."),
)

table(
    "links",
    "The proteins that each mention resolves to.",
    column("source", Text, "The source that uses the name."),
    column("name", Text, "The name."),
    column("scope", Text, "The genome that was looked in; empty for all."),
    column("genome", Text, "The protein's genome; for a broken link, the one that it was in."),
    column("protein", Text, "The protein's identifier."),
    column("digest", BigInteger, "The protein's sequence; for hits, as it was when first resolved."),
    column("problem", Text, "Why the name has no protein; null if it has one."),
)
