"""Word vectors from the shared skip-gram."""

import numpy as np
import pytest
import torch
from devices import on_each_device
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.functional import logsigmoid

from learngraph.embed.skipgram import NOISE_COUNT, SEGMENT_LENGTH, Loss
from learngraph.embed.word2vec import compute_keep_probabilities, pack_sentences, train_word2vec
from learngraph.embed.words import centred

TOPIC_COUNT = 5


def build_corpus(sentence_count, length, words_per_topic):
    """Consecutive sentences have different topics, so pairs that crossed a sentence boundary would mix them."""
    indices = np.random.default_rng(0).integers(words_per_topic, size=(sentence_count, length))
    return [[f"{number % TOPIC_COUNT}-{index}" for index in row] for number, row in enumerate(indices)]


@on_each_device
@pytest.mark.parametrize(("sentence_count", "length", "words_per_topic"), [(30, 3, 4), (400, 2, 10), (50, 45, 60)])
def test_the_nearest_word_has_the_same_topic(sentence_count, length, words_per_topic, device):
    result = train_word2vec(build_corpus(sentence_count, length, words_per_topic), 16, 0, device)
    vectors, topics = centred(result.vectors), np.array([word[0] for word in result.index_of])
    nearest = (vectors @ vectors.T - 2 * np.eye(len(vectors))).argmax(axis=1)
    assert np.mean(topics[nearest] == topics) > 0.9


def test_a_seed_fixes_the_vectors_whatever_the_thread_count():
    corpus, thread_count = build_corpus(60, 30, 40), torch.get_num_threads()
    expected = train_word2vec(corpus, 64, 1, "cpu").vectors
    torch.set_num_threads(1)
    try:
        assert np.array_equal(train_word2vec(corpus, 64, 1, "cpu").vectors, expected)
    finally:
        torch.set_num_threads(thread_count)
    assert not np.allclose(train_word2vec(corpus, 64, 2, "cpu").vectors, expected)


@on_each_device
@pytest.mark.parametrize(("sentences", "expected"), [([["a"]], "a"), ([["a"], [], ["b"]], "ab"), ([[*"abb"]], "ba")])
def test_a_tiny_corpus_gives_every_word_a_finite_nonzero_vector(sentences, expected, device):
    result = train_word2vec(sentences, 4, 2**64, device)
    assert result.index_of == {word: index for index, word in enumerate(expected)}
    assert np.isfinite(result.vectors).all()
    assert result.vectors.any(axis=1).all()


def test_masked_gradients_are_those_of_each_sentence_alone():
    generator, sentence_ids, window, negatives = torch.Generator().manual_seed(0), [0, 0, 0, 1, 2, 2, -1], 2, 3
    length = len(sentence_ids)
    x = torch.randn(length, 4, generator=generator, requires_grad=True)
    y = torch.randn(length + NOISE_COUNT, 4, generator=generator, requires_grad=True)
    loss = -sum(
        logsigmoid(x[i] @ y[j]) + negatives * logsigmoid(-y[length:] @ x[i]).mean()
        for reach in range(1, window + 1)
        for i in range(length)
        for j in range(length)
        if 0 < abs(i - j) <= reach and sentence_ids[i] == sentence_ids[j]
    )
    batch = x.detach()[None], y.detach()[None], torch.tensor([sentence_ids])
    actual = [rows[0] for rows in Loss(length, window, negatives, torch.device("cpu")).compute_gradients(*batch)]
    torch.testing.assert_close(actual, torch.autograd.grad(loss / window, (x, y)), atol=1e-4, rtol=1e-4)


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(st.lists(st.lists(st.integers(0, 9), max_size=30), min_size=1, max_size=6), st.data())
def test_packing_keeps_the_sentences_in_the_given_order_without_dropped_words(sentences, data):
    order = data.draw(st.lists(st.integers(0, len(sentences) - 1), min_size=1, max_size=8))
    tokens, lengths = np.array([word for words in sentences for word in words], int), np.array([*map(len, sentences)])
    segments, ids = pack_sentences(tokens, lengths, np.array(order), 1.0 * (tokens > 0), np.random.default_rng(0))
    assert segments.shape == ids.shape == (len(segments), SEGMENT_LENGTH)
    expected = [(number, word) for number, index in enumerate(order) for word in sentences[index] if word > 0]
    assert list(zip(ids[ids >= 0].tolist(), segments[ids >= 0].tolist(), strict=True)) == expected
    assert len(set(ids[ids < 0])) == (ids < 0).sum() < SEGMENT_LENGTH


@pytest.mark.parametrize(
    ("counts", "expected"), [([100, 10_000, 89_900], [1, 0.1 + 0.01]), ([10, 160, 30], [1, 0.25 + 0.0625])]
)
def test_subsampling_keeps_rare_words_and_thins_frequent_ones(counts, expected):
    assert compute_keep_probabilities(np.array(counts))[:2].tolist() == pytest.approx(expected)
