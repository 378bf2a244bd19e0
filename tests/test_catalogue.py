from tests.catalogue import CATALOGUE, collect


def test_the_catalogue_has_the_sentences_of_the_source():
    assert CATALOGUE.read_bytes() == collect(), "Run `make messages`."
