"""Orthologues that pairwise hits miss: profiles, gene order, and alleles."""

import numpy as np
import pytest

from famhouse.demo.simulate import mutate, random_codes, spell
from famhouse.methods.profiles.gene_order import GeneOrder
from tests.support import column, value, write

CHAIN = "abcdefgh"


def drifting(random, steps, length=160):
    """A protein in each of a chain of genomes. A third of its sites are slow, and the rest soon forget it."""
    codes, is_slow = random_codes(random, length), random.random(length) < 0.3
    for _ in range(steps):
        yield spell(codes)
        codes = np.where(is_slow, mutate(random, codes, 0.15), mutate(random, codes, 0.7))


def load(warehouse, folder, genomes, *, positions=False):
    """`genomes` has each one's proteins by name, in the order of their genes."""
    for genome, proteins in genomes.items():
        headers = (
            f"{genome}_{number} # {1000 * number} # {1000 * number + 900} # 1 # ID=1_{number};partial=00"
            if positions
            else f"{genome}_{number}"
            for number in range(1, len(proteins) + 1)
        )
        records = (f">{header}\nM{sequence}\n" for header, sequence in zip(headers, proteins.values(), strict=True))
        write(folder / "faa" / f"{genome}.faa", "".join(records))
    warehouse.load("proteome", folder / "faa")


def relatives(random, names, count, distance):
    ancestors = [random_codes(random, 170) for _ in range(count)]
    return {
        name: {f"core{number}": spell(mutate(random, codes, distance)) for number, codes in enumerate(ancestors)}
        for name in names
    }


def test_a_profile_follows_a_fast_protein_and_invents_nothing(warehouse, tmp_path):
    random = np.random.default_rng(0)
    genomes = relatives(random, CHAIN + "z", 25, 0.3)
    for number in range(6):
        for genome, sequence in zip(CHAIN, drifting(random, len(CHAIN)), strict=True):
            genomes[genome][f"fast{number}"] = sequence
    for proteins in genomes.values():
        proteins |= {f"decoy{number}": spell(random_codes(random, 160)) for number in range(60)}
    load(warehouse, tmp_path, genomes)
    fast = "select count(*) from profiles where run = $run and protein[3:]::int between 26 and 31 and is_present"
    assert value(warehouse, fast, run=warehouse.run("profiles", focus="a", rounds=0)) <= 27
    assert value(warehouse, fast, run=warehouse.run("profiles", focus="a")) >= 40
    remote = warehouse.sql("select protein[3:], subject[3:] from best_hits where is_remote").rows()
    assert len(remote) >= 13
    assert all(ours == theirs for ours, theirs in remote)


@pytest.mark.parametrize("positions", [False, True])
def test_gene_order_tells_an_orthologue_from_its_paralogue(warehouse, tmp_path, positions):
    """The focus has a second, closer copy of the protein elsewhere, which would claim the other genomes' one."""
    random = np.random.default_rng(1)
    genomes, ancestor = relatives(random, "abc", 25, 0.2), random_codes(random, 200)
    for name, proteins in genomes.items():
        proteins["core10"] = spell(mutate(random, ancestor, 0.7 if name == "a" else 0.05))
    genomes["a"]["copy"] = spell(ancestor)
    load(warehouse, tmp_path, genomes, positions=positions)
    warehouse.run("profiles", focus="a")
    assert column(warehouse, "select is_present from profiles where protein = 'a_11'") == [positions] * 2


@pytest.mark.parametrize("positions", [False, True])
def test_genes_that_stay_neighbours_are_partners(warehouse, tmp_path, positions):
    random = np.random.default_rng(2)
    genomes = relatives(random, CHAIN, 60, 0.3)
    for name, proteins in genomes.items():
        order = [f"core{number}" for number in (range(2, 60) if name == "a" else 2 + random.permutation(58))]
        genomes[name] = {gene: proteins[gene] for gene in ["core0", "core1", *order]}
    load(warehouse, tmp_path, genomes, positions=positions)
    warehouse.run("profiles", focus="a")
    scores = warehouse.query("partners", protein="a_1").df().set_index("partner").score
    assert (scores.get("a_2", 0) > 0.4) == positions


def test_neighbours_stay_on_their_contig():
    order = GeneOrder(np.array([7, 8, 9, 8]), np.array([0, 0, 1, 1]))
    assert order.find(np.array([9, 8, 5, 10])).tolist() == [2, -1, -1, -1]
    assert order.beside(np.array([0, 1, 2, 3, -1]), 1).tolist() == [1, -1, 3, -1, -1]


def test_among_strains_a_diverged_or_shortened_allele_is_present(warehouse, tmp_path):
    random = np.random.default_rng(3)
    genomes, gene = relatives(random, "abcdef", 25, 0.005), random_codes(random, 300)
    alleles = [gene, gene, gene, mutate(random, gene, 0.3), gene[:210], gene[:60]]
    for proteins, allele in zip(genomes.values(), alleles, strict=True):
        proteins["gene"] = spell(allele)
    load(warehouse, tmp_path, genomes)
    warehouse.run("profiles", focus="a")
    calls = column(warehouse, "select is_present from profiles where protein = 'a_26' order by reference_genome")
    assert calls == [True, True, True, True, False]


def test_profiles_do_not_contradict_the_orthogroups(clustered):
    clustered.run("orthogroups")
    clustered.run("profiles", focus="sim03")
    shared = """
        select is_present from profiles
        join clusters as own using (genome, protein)
        join clusters as other on (other.run, other.cluster, other.genome) = (own.run, own.cluster, reference_genome)
        where own.run = 'orthogroups'
    """
    assert set(column(clustered, shared)) == {True}
    assert value(clustered, "select parameters ->> 'orthogroups' from runs where analysis = 'profiles'")
