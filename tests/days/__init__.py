"""Random days in a server, under SimCord, with every page read back and compared with a model.

`python -m tests.days --days 60 --seed 7` plays more of them than the test does.
"""
