"""`textloop parse`, `train parse` and `evaluate parse`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from textloop.backend.files.source import Source
from textloop.backend.tasks.parse.task import TASK, rows_to_parse
from textloop.backend.tasks.spec import Asking
from textloop.ui.cli import shared
from textloop.ui.cli.asking import with_asking

Start = Annotated[
    str | None,
    typer.Option(
        "--system", help="Go on from this model: a name or a folder [default: the bundled one, under 5,000 graphs]."
    ),
]
FromScratch = Annotated[bool, typer.Option("--from-scratch", help="Train a new model, however few the graphs.")]
WeightsFrom = Annotated[
    str | None,
    typer.Option("--weights-from", metavar="SYSTEM", help="Train a new model, but start it from this one's weights."),
]
Silver = Annotated[
    list[Source] | None,
    typer.Option("--silver", metavar="FILE", parser=Source.of, help="Machine-parsed graphs, to learn from first."),
]
Frames = Annotated[
    Path | None, typer.Option("--lexicon", metavar="FOLDER", help="PropBank rolesets; else the bundled model's senses.")
]
CacheSize = Annotated[int | None, typer.Option("--cache-size", min=2, max=16, help="Slots in the cache [default: 7].")]
Attention = Annotated[Literal["hard", "soft"] | None, typer.Option("--attention", help="[default: hard]")]
NoFeatures = Annotated[bool, typer.Option("--no-features", help="Leave out the transition-state features.")]
Width = Annotated[
    int | None, typer.Option("--width", min=64, max=1024, help="The size of the concept encoder [default: 256].")
]
TuneEncoder = Annotated[bool, typer.Option("--tune-encoder", help="Train the pretrained encoder too. It wants a GPU.")]
Epochs = Annotated[
    float | None, typer.Option("--epochs", min=0.01, help="Passes over the data [default: 10; 30 for a small corpus].")
]
Minutes = Annotated[
    float | None, typer.Option("--minutes", min=0.01, help="Fit the passes into this time, if they would take longer.")
]
KeepAll = Annotated[bool, typer.Option("--no-dev", help="Hold nothing out, and keep the last weights.")]


@with_asking()
def run(
    file: shared.File,
    asking: Asking,
    system: shared.SystemOption = None,
    row_format: shared.ResultFormat = "text",
    raw: shared.Raw = False,
    text_column: shared.TextColumn = None,
    ray: shared.RayOption = None,
) -> None:
    """Give each line's or row's meaning as an AMR graph, in PENMAN."""
    rows = rows_to_parse(file, shared.renamed(text=text_column))
    shared.print_results(TASK, rows, system, row_format, ray, source=file, raw=raw, asking=asking)


def train(
    files: shared.Files,
    out: shared.Out,
    dev: shared.Dev = None,
    system: Start = None,
    base: shared.Base = None,
    seed: shared.Seed = 0,
    silver: Silver = None,
    lexicon: Frames = None,
    cache_size: CacheSize = None,
    attention: Attention = None,
    no_features: NoFeatures = False,
    epochs: Epochs = None,
    minutes: Minutes = None,
    no_dev: KeepAll = False,
    from_scratch: FromScratch = False,
    weights_from: WeightsFrom = None,
    width: Width = None,
    tune_encoder: TuneEncoder = False,
) -> None:
    """Train on PENMAN corpora, or on rows with text and penman. Run it again to resume after an interruption."""
    from textloop.backend.tasks.parse import jobs

    job = partial(
        jobs.train,
        files,
        out,
        silver=silver or [],
        dev=dev,
        no_dev=no_dev,
        system=system,
        from_scratch=from_scratch,
        weights_from=weights_from,
        base=base,
        cache_size=cache_size,
        attention=attention,
        no_features=no_features,
        width=width,
        tune_encoder=tune_encoder,
        lexicon=lexicon,
        epochs=epochs,
        minutes=minutes,
        seed=seed,
    )
    shared.print_outcome(job)


@with_asking()
def evaluate(
    file: shared.File, asking: Asking, system: shared.SystemsOption = None, score_format: shared.ScoreFormat = "text"
) -> None:
    """Smatch without :wiki; F1 for concepts, names, negation and reentrancy; accuracy of the four phases."""
    from textloop.backend.tasks.parse import jobs

    shared.print_outcome(partial(jobs.evaluate, file, system or [], asking), score_format)
