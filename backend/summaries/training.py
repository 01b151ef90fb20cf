"""`textloop train summarize`."""

from collections.abc import Sequence
from pathlib import Path

from backend.trials import Trained, hold_out, resumable, starting_folder
from models.progress import Progress, silent
from models.summarization.document import Document
from models.summarization.systems import SYSTEMS, TRAINABLE, WEIGHTS
from models.xnet.settings import Recipe


def train_summarizer(
    documents: Sequence[Document], dev: Sequence[Document], out: Path, recipe: Recipe, progress: Progress = silent
) -> Trained:
    """Train, and write the model to `out`. Without `dev`, some documents are held out."""
    folder = starting_folder(recipe, SYSTEMS, TRAINABLE, WEIGHTS)

    from models.summarization.extractor import Extractor
    from models.summarization.train import train

    start = Extractor.load(folder) if folder else None
    if not dev:
        documents, dev = hold_out(documents, lambda document: document.text, recipe.seed)
    with resumable(out) as checkpoint:
        extractor, scores = train(documents, dev, recipe, checkpoint, start, progress)
        extractor.save(out)
    return Trained(len(documents), len(dev), scores)
