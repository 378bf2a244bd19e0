from tests.catalogue import CATALOGUE, collect, sentences_in


def test_the_catalogue_has_the_sentences_of_the_source():
    assert CATALOGUE.read_bytes() == collect(), "Run `make messages`."


def test_a_sentence_is_found_however_deep_it_is():
    source = 'msg("Go {where}", where=link(plural("{count} step", "{count} steps", 2)))'
    assert list(sentences_in(source)) == [(None, "Go {where}"), (None, ("{count} step", "{count} steps"))]
