import numpy as np
import pytest
import torch
from torch.nn.utils.rnn import pad_sequence

from textloop.models.amr.inputs import word_vectors
from textloop.models.amr.settings import Settings
from textloop.models.amr.tokens import tokenize
from textloop.models.amr.training.tuning import TunedReader, piece_table
from textloop.models.encoder.fast import load_encoder


@pytest.mark.slow
def test_training_reads_a_padded_batch_as_parsing_reads_each_sentence():
    settings = Settings()
    sentences = [tokenize("Zorvath didn't buy the snorkleboard, she said."), tokenize("Go!")]
    tables = [torch.from_numpy(piece_table(settings.base, tokens)).long() for tokens in sentences]
    lengths = torch.tensor([len(table) for table in tables])
    with torch.no_grad():
        trained = TunedReader(settings, {}).eval()(pad_sequence(tables, batch_first=True), lengths, len(sentences[0]))
    served = word_vectors(load_encoder(settings.base, layers=settings.layers, exact=True), sentences)
    for rows, expected in zip(trained.numpy(), served, strict=True):
        np.testing.assert_allclose(rows[: len(expected)], expected, atol=0.15)
        assert not rows[len(expected) :].any()
