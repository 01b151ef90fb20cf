import json

import numpy as np
import pytest

from textloop.models.amr.notation import read_corpus
from textloop.models.encoder.base import MINILM
from textloop.models.folder import read_deltas

PAIRS = [(animal, food) for animal in ("cat", "dog", "bird") for food in ("apple", "fish")]


@pytest.fixture
def corpus(tmp_path):
    """Invented graphs with a role of their own, which only a model trained on them could know."""
    path = tmp_path / "meals.amr"
    path.write_text(
        "".join(f"# ::snt The {a} eats the {f}.\n(e / eat-01 :diner (a / {a}) :ARG1 (f / {f}))\n\n" for a, f in PAIRS)
    )
    return path


def test_a_bad_line_does_not_stop_the_batch(cli):
    result = cli("parse", "-", "--format", "jsonl", stdin="Birds sing.\n" + "word " * 201 + "\nDogs bark.\n")
    first, second, third = result.rows
    assert result.status == 1
    assert "limit is 200" in second["error"]
    assert "sing-01" in first["penman"] and "bark-01" in third["penman"]
    assert first["alignments"]["b"] == [[0, 5]]


def test_text_output_is_a_corpus_and_a_corpus_can_be_parsed(cli, corpus):
    entries = list(read_corpus(cli("parse", str(corpus)).out.splitlines()))
    assert [entry.sentence for entry in entries] == [f"The {a} eats the {f}." for a, f in PAIRS]
    assert all(entry.graph().instances()[0].target == "eat-01" for entry in entries)


def test_evaluate_reads_rows_and_gives_every_score(cli):
    row = {
        "text": "Ann did not want to go.",
        "penman": '(w / want-01 :polarity - :ARG0 (p / person :wiki "Q1" :name (n / name :op1 "Ann"))'
        " :ARG1 (g / go-02 :ARG0 p))",
    }
    report = cli("evaluate", "parse", "-", "--format", "json", stdin=json.dumps(row)).json
    scores = report["systems"]["cache-transition"]
    assert report["rows"] == 1
    parts = {"smatch", "concepts", "names", "negation", "reentrancy"}
    assert {name for name, score in scores.items() if score == 1} >= parts
    assert set(scores) >= {"shift_or_pop", "push_index", "arc_binary", "arc_label"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags", [["--from-scratch"], ["--attention", "soft", "--no-features", "--cache-size", "3", "--width", "96"]]
)
def test_a_new_model_learns_its_corpus(cli, corpus, tmp_path, flags):
    out = tmp_path / "model"
    assert cli("train", "parse", str(corpus), "--out", str(out), "--epochs", "30", *flags).status == 0
    files = ["README.md", "graphs.safetensors", "lexicon.json.gz", "model.json", "weights.safetensors"]
    assert sorted(path.name for path in out.iterdir()) == files
    assert "| meals.amr | 6 | main data |" in (card := (out / "README.md").read_text())
    assert "| Started from | random weights |" in card
    report = cli("evaluate", "parse", str(corpus), "--system", str(out), "--format", "json").json
    assert report["systems"][str(out)]["smatch"] > 0.9


@pytest.mark.slow
def test_a_tuned_encoder_is_stored_and_a_model_that_goes_on_keeps_it(cli, corpus, tmp_path):
    tuned, further = tmp_path / "tuned", tmp_path / "further"
    flags = ["--base", f"{MINILM}:2", "--tune-encoder", "--epochs", "30"]
    assert cli("train", "parse", str(corpus), "--out", str(tuned), *flags).status == 0
    assert (
        cli("train", "parse", str(corpus), "--out", str(further), "--system", str(tuned), "--epochs", "1").status == 0
    )
    name = "encoder.layer.1.output.dense.weight"
    assert read_deltas(tuned)[name].any()
    np.testing.assert_allclose(read_deltas(further)[name], read_deltas(tuned)[name], atol=1e-7)
    for folder in map(str, (tuned, further)):
        report = cli("evaluate", "parse", str(corpus), "--system", folder, "--format", "json").json
        assert report["systems"][folder]["smatch"] > 0.9


@pytest.mark.slow
def test_the_bundled_model_can_be_trained_further(cli, tmp_path):
    path, out = tmp_path / "one.amr", tmp_path / "model"
    path.write_text("# ::snt The cat eats.\n(e / eat-01 :beneficiary (c / cat))\n")
    result = cli("train", "parse", str(path), "--out", str(out), "--system", "cache-transition", "--dev", str(path))
    assert "1 dev sentences: 1.000" in result.out


@pytest.mark.slow
def test_a_few_rows_go_on_from_the_bundled_model_and_teach_it_a_new_role(cli, corpus, tmp_path):
    out = str(tmp_path / "model")
    assert cli("train", "parse", str(corpus), "--out", out).status == 0
    texts = "The dog eats the apple.\nAnn did not want to leave Paris.\n"
    taught, kept = cli("parse", "-", "--system", out, "--format", "jsonl", stdin=texts).rows
    assert ":diner (d / dog)" in taught["penman"]
    assert all(part in kept["penman"] for part in ("want-01", ":polarity -", "leave-11", "city"))


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        ("# ::snt Hi\n(a / b)\n\n# ::snt Ho\n(a / b :ARG0 (c / d)\n", [], "bad.amr, line 5"),
        ("(a / b)\n", [], "no sentence"),
        ("# ::snt b\n(a / b)\n", ["--system", "cache-transition", "--cache-size", "4"], "keeps its shape"),
        ("# ::snt b\n(a / b)\n", ["--lexicon", "nowhere"], "propbank-rolesets"),
    ],
)
def test_training_refuses_bad_input_by_name(cli, tmp_path, content, flags, cause):
    (path := tmp_path / "bad.amr").write_text(content)
    result = cli("train", "parse", str(path), "--out", str(tmp_path / "model"), *flags)
    assert result.status == 2
    assert cause in result.err
