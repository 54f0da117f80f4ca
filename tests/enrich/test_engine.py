import json
import random

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from docmill.enrich.entities import recognizer, spacy_weights
from docmill.enrich.entities.encoder import Encoder
from docmill.enrich.entities.fast_engine import FastEngine
from docmill.enrich.entities.onnx_graph import INPUT, Graph
from docmill.enrich.entities.recognizer import StockEngine, choose_engine, load_pipeline, recognize

NOT_NER = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
WORDS = (
    "Mia Roth Oslo the Bank of America New York U.S. 3 May 2016 $ 5 million don't 's met in , . "
    "( ) :) é 北京 😀 gonna Dr. http://example.org/a"
).split()
texts = st.lists(st.sampled_from([*WORDS, "\n", " ", "\t"]), max_size=60).map(" ".join)


@pytest.fixture(scope="module", params=["model", "small_model"])
def engines(request):
    """The fast engine as docmill loads it, and spaCy as its own documentation loads it."""
    folder = request.getfixturevalue(request.param)
    return load_pipeline(folder), StockEngine(spacy.load(folder, exclude=NOT_NER))


@pytest.fixture(scope="module")
def fast(engines):
    engine = choose_engine(engines[0])
    assert isinstance(engine, FastEngine)
    return engine


def test_every_word_has_the_vector_that_spacy_loads(model):
    ours = load_pipeline(model).vocab.vectors
    stock = spacy.load(model, exclude=[*NOT_NER, "strings"]).vocab.vectors
    assert dict(ours.key2row) == stock.key2row and np.array_equal(ours.data, stock.data)
    assert ours.find(keys=[0, 2**64 - 1, "qzqzqz"]).tolist() == [-1, -1, -1]


@given(st.lists(texts, max_size=6))
def test_random_texts_give_spacy_s_entities(fast, engines, batch):
    assert list(fast.find(batch)) == list(engines[1].find(batch))


def test_real_texts_give_spacy_s_entities_in_any_batching(engines, shared):
    nlp, stock = engines
    lines = (shared / "corpus/ner/wikigold.jsonl").read_bytes().splitlines()
    real = ["", " \n", *(json.loads(line)["text"] for line in lines)]
    expected = dict(zip(real, stock.find(real), strict=True))
    assert sum(map(len, expected.values())) > 4000
    for batch_tokens, max_types in [(16_384, 200_000), (1, 200_000), (700, 50)]:
        random.Random(batch_tokens).shuffle(real)
        found = FastEngine(nlp, batch_tokens, max_types).find(real)
        assert dict(zip(real, found, strict=True)) == expected


def test_a_long_text_is_cut_between_words_and_keeps_true_offsets(fast, monkeypatch):
    monkeypatch.setattr(recognizer, "_LONGEST_PIECE", 200)
    text = "😀 Yesterday Angela Merkel spoke to the press. " * 50
    [found] = recognize(fast, [text])
    assert [text[start:end] for start, end, label in found if label == "PERSON"] == [
        "Angela Merkel"
    ] * 50


def test_a_model_with_rules_runs_on_spacy(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PER", "pattern": "Zork"}])
    nlp.to_disk(tmp_path)
    engine = choose_engine(load_pipeline(tmp_path))
    assert isinstance(engine, StockEngine)
    assert recognize(engine, ["Hi Zork"]) == [[(3, 7, "PERSON")]]


def test_a_recognizer_that_shares_its_encoder_runs_on_spacy(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec")
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 96}
    parser = {
        "@architectures": "spacy.TransitionBasedParser.v2",
        "state_type": "ner",
        "tok2vec": listener,
    }
    sizes = {"extra_state_tokens": False, "hidden_width": 8, "maxout_pieces": 2, "use_upper": True}
    nlp.add_pipe("ner", config={"model": parser | sizes}).add_label("THING")
    spacy.util.fix_random_seed(0)
    example = spacy.training.Example.from_dict(
        nlp.make_doc("Hi Zork"), {"entities": [(3, 7, "THING")]}
    )
    nlp.initialize(lambda: [example])
    for _ in range(20):
        nlp.update([example])
    nlp.to_disk(tmp_path)
    engine = choose_engine(load_pipeline(tmp_path))
    assert isinstance(engine, StockEngine)
    assert recognize(engine, ["Hi Zork"]) == [[(3, 7, "THING")]]


def test_weights_that_fail_the_probe_are_not_used(engines, monkeypatch):
    weights = spacy_weights.read_weights(engines[0])
    weights.layers.reverse()
    monkeypatch.setattr(spacy_weights, "read_weights", lambda _: weights)
    assert isinstance(choose_engine(engines[0]), StockEngine)


@pytest.mark.parametrize("unit", ["=", "😀", "§", "。", "_-", "'s", "US$"])
def test_the_tokenizer_gets_no_long_run_and_offsets_stay_true(fast, unit):
    run = (unit * 20_000)[:19_999]
    text = f"{run} Yesterday Angela Merkel spoke."
    assert all(end - start < 1_100 for start, end in recognizer._pieces(text))
    assert (20_010, 20_023, "PERSON") in recognize(fast, [text])[0]


@given(st.integers(0, 300), st.integers(190, 210), st.integers(0, 300))
def test_a_run_of_marks_is_found_wherever_it_lies(before, length, after):
    text = ("a " * before)[:before] + "=" * length + (" a" * after)[:after]
    kept = "".join(text[start:end] for start, end in recognizer._pieces(text))
    assert ("=" in kept) == (length < 200)


def test_graphs_are_what_the_stock_onnx_library_reads():
    import onnx

    graph = Graph()
    joined = graph.step("Concat", INPUT, INPUT, axis=1)
    run = graph.compile(graph.affine(joined, np.ones((1, 4)), np.array([0.5])))
    onnx.checker.check_model(
        onnx.load_from_string(graph.model.SerializeToString()), full_check=True
    )
    assert run(np.array([[1, 2]], np.float32)).tolist() == [[6.5]]


def test_no_bit_of_a_text_s_vectors_depends_on_its_neighbours(small_model):
    nlp = recognizer.load_pipeline(small_model)
    encoder, rng = Encoder(spacy_weights.read_weights(nlp)), random.Random(3)
    words = "Mia Roth left Oslo for the Bank of Norway in May .".split()
    docs = [nlp.make_doc(" ".join(rng.choices(words, k=k))) for k in [*range(1, 40), 700]]
    types = [doc.to_array(["ORTH", "NORM"]) for doc in docs]
    together = encoder.encode(np.concatenate(types), np.array([len(own) for own in types]))
    alone = [encoder.encode(own, np.array([len(own)])) for own in types]
    assert np.array_equal(together, np.concatenate(alone))
    stock = np.concatenate([spacy_weights.stock_vectors(nlp, doc) for doc in docs])
    assert np.allclose(together, stock, atol=2e-5)
