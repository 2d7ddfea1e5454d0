"""Races xlogistic against its peers. Start it with benchmarks/run."""
