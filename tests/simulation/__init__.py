"""A seeded simulation of the dealer, the bank and the store, below Discord.

`python -m tests.simulation --actions 1000000 --seed 1` is the long run.

The real Dealer, Bank, Importer and Database run on a real SQLite file. Three things are replaced so that
a seed replays exactly: the clock (`clock.py`), the threads that SQLite and the workers run on (`disk.py`),
and the source of the shoes' secrets. `clicks.py` and `actions.py` play, `model.py` and `tables.py` work out
what must follow, `checks.py` compares that with the file, and `world.py` ties them together.
"""
