"""Kills writers at random moments while a plain client reads. The tests take a sample, the benchmark many."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter

from famhouse import Warehouse
from famhouse.demo.files import write_simulation
from famhouse.demo.simulate import Design

# Every snapshot that this sees must be whole: one release of the genome, and a run that covers it or is stale.
READER = """
import json, select, sys, duckdb
states, errors = set(), []
while not select.select([sys.stdin], [], [], 0.02)[0]:
    try:
        with duckdb.connect(sys.argv[1], read_only=True) as client:
            states.add(client.execute('''
                select
                    (select release from genomes where genome = 'changing'),
                    (select sum(length(sequence))::int from proteins where genome = 'changing'),
                    (select is_stale from runs where run = 'clusters')
                        or (select count(*) from clusters where run = 'clusters') = (select count(*) from proteins)
            ''').fetchone())
    except duckdb.Error as error:
        errors.append(str(error))
print(json.dumps([list(states), errors]))
"""

# It says when its imports are done, so that the kills fall in the work, and goes on until it is killed.
WRITER = """
import itertools, sys
from famhouse import Warehouse
import famhouse.methods.mcl, famhouse.analyses.runner.runner, famhouse.loaders.commit, pandas
warehouse, trial, first, files = Warehouse(sys.argv[1], threads=1), sys.argv[2], int(sys.argv[3]), sys.argv[4:]
for i in itertools.count(first):
    verb, which = ["load", "update", "load", "run", "gc"][i % 5], i % len(files)
    print(verb, warehouse.folder.current(), flush=True)
    if verb == "load":
        warehouse.load("proteome", files[which], genome="changing", release=f"{which}-{trial}-{i}")
    elif verb == "update":
        warehouse.update()
    elif verb == "run":
        warehouse.run("clusters", inflation=2 + i % 7 + int(trial) / 1000, name="other")
    else:
        warehouse.gc(grace_hours=10 / 3600)
"""


def kill_writers(folder, kills, seed=0):
    """Returns the faults that were found, and how many kills fell in each command."""
    chance = random.Random(seed)
    steady, *releases = write_simulation(Design(genomes=12, families=14, seed=seed), folder).proteomes
    residues = [sum(len(line) for line in file.read_text().splitlines() if line[0] != ">") for file in releases]
    warehouse = Warehouse(folder / "warehouse")
    warehouse.load("proteome", steady)
    warehouse.load("proteome", releases[0], genome="changing", release="0")
    warehouse.run("search")
    warehouse.run("clusters")

    piped = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    faults, interrupted = [], Counter()
    with subprocess.Popen([sys.executable, "-c", READER, warehouse.path / "warehouse.duckdb"], **piped) as reader:
        for trial in range(kills):
            arguments = [warehouse.path, str(trial), str(chance.randrange(55)), *releases]
            with subprocess.Popen([sys.executable, "-c", WRITER, *arguments], **piped) as writer:
                said = [writer.stdout.readline()]
                time.sleep(chance.uniform(0, 0.7))
                os.kill(writer.pid, signal.SIGKILL)
                verb, published = (said + writer.stdout.readlines())[-1].split()
            interrupted[verb] += 1
            if writer.returncode != -signal.SIGKILL:
                faults.append(f"the writer failed by itself in {verb}")
            if warehouse.folder.current() < int(published):
                faults.append(f"snapshot {published} was lost")
        states, errors = json.loads(reader.communicate("stop\n")[0])

    faults += errors + warehouse.check().rows()
    faults += [state for state in states if state[1] != residues[int(state[0].split("-")[0])] or not state[2]]
    warehouse.update()
    warehouse.gc(grace_hours=0)
    return faults + warehouse.check().rows() + list(warehouse.path.glob("work/scratch-*/held")), interrupted
