import subprocess
import sys

import numpy as np
import pytest
import torch
from torch import nn

from textloop.models.errors import InputError
from textloop.models.exported import load_methods
from textloop.models.exporting import in_torch, save_graphs
from textloop.models.folder import save_model
from textloop.models.graph_files import GRAPHS_FILE
from textloop.models.training import to_arrays


class Tagger(nn.Module):
    def __init__(self, width=40):
        super().__init__()
        self.words, self.reader = nn.Embedding(30, width), nn.LSTM(width, width, batch_first=True)
        self.layer = nn.TransformerEncoderLayer(width, 2, 16, batch_first=True)
        self.label = nn.Linear(width, 3)

    def read(self, ids, unread):
        states, (last, _) = self.reader(self.words(ids))
        return self.layer(states), last.mT

    def tag(self, states):
        return self.label(states)

    def examples(self):
        return {
            "read": tuple((torch.randint(30, (1, n)), torch.zeros(1)) for n in (4, 7)),
            "tag": tuple((torch.randn(n, self.label.in_features),) for n in (2, 5)),
        }


@pytest.fixture
def network(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    network = Tagger().eval()
    save_model(tmp_path, "tag", {}, to_arrays(network))
    return network


@pytest.mark.parametrize("room", [10**9, 100, 0])
def test_saved_graphs_hold_no_weights_and_run_without_torch_even_on_a_full_disk(network, tmp_path, room):
    save_graphs(network, tmp_path, 1)
    assert network.label.weight.detach().numpy().tobytes() not in (tmp_path / GRAPHS_FILE).read_bytes()
    script = (
        "import sys, pathlib, numpy; from textloop.models.exported import load_methods;"
        f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}));"
        "methods = load_methods(pathlib.Path(sys.argv[1]), 1, None);"
        "print(methods['read'](numpy.arange(11)[None], None)[0].sum(1)[0, 0], 'torch' in sys.modules)"
    )
    value, imported = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True).split()
    expected = in_torch(network)["read"](np.arange(11)[None], np.zeros(1))[0].sum(1)[0, 0]
    assert (float(value), imported) == (pytest.approx(expected, abs=1e-3), "False")


def test_a_folder_with_no_graphs_or_outdated_ones_is_traced_once(network, tmp_path):
    built = []
    states = np.ones((9, 40), np.float32)
    for definition in (1, 1, 2, 2):
        methods = load_methods(tmp_path, definition, lambda: built.append(1) or Tagger())
        assert methods["tag"](states)[0] == pytest.approx(in_torch(network)["tag"](states)[0], abs=1e-5)
        save_graphs(network, tmp_path, 0)
    assert len(built) == 2


def test_a_folder_that_is_trained_again_does_not_run_its_cached_weights(network, tmp_path):
    states = np.ones((9, 40), np.float32)
    for each in (network, Tagger().eval(), network):
        save_model(tmp_path, "tag", {}, to_arrays(each))
        save_graphs(each, tmp_path, 1)
        loaded = load_methods(tmp_path, 1, None)["tag"]
        assert loaded(states)[0] == pytest.approx(in_torch(each)["tag"](states)[0], abs=1e-5)


def test_weights_of_another_shape_are_refused(network, tmp_path):
    with pytest.raises(InputError, match="do not fit"):
        load_methods(tmp_path, 1, lambda: Tagger(8))


def test_a_size_that_tracing_froze_is_found_when_saving(network, tmp_path, monkeypatch):
    monkeypatch.setattr(Tagger, "tag", lambda self, states: self.label(states) / len(states))
    with pytest.raises(AssertionError, match="tag was traced wrongly"):
        save_graphs(network, tmp_path, 1)
