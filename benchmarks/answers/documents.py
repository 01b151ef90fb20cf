"""Answers in stories, news and search results: `python -m benchmarks.answers.documents DATA [SYSTEM...]`.

Each question is put to its own document and to an unrelated one. `--dev` uses the questions that chose the design.
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import fmean

from tabulate import tabulate

from benchmarks.answers.prepare import as_search_results, corpora, read_set, stories
from textloop.backend.tasks.trials import seeded_sample
from textloop.models.answers.metrics import measure
from textloop.models.answers.query import Answerer, Example, Query
from textloop.models.answers.systems import SYSTEMS

LONG = 10_000  # words
NEWS_QUESTIONS, TIMED = 800, 3


def question_sets(data: Path, dev: bool) -> dict[str, list[Example]]:
    """NewsQA's articles are dealt in turn to dev and test. The search results are built from WikiQA's sentences."""
    news = [example for example in read_set(data, "newsqa/newsqa-val.json.gz") if any(example.labels)]
    articles = set(list(dict.fromkeys(example.query.text for example in news))[dev::2])
    searches = as_search_results(read_set(data, f"WikiQA-{'dev' if dev else 'test'}.tsv"), Random(0))
    told = corpora(data)["FairytaleQA"].dev if dev else stories(data, "dev")
    return {
        "Stories": told[::4],
        "News": seeded_sample([example for example in news if example.query.text in articles], NEWS_QUESTIONS, 0),
        "Search results": searches,
    }


def misplaced(examples: Sequence[Example]) -> list[Query]:
    """Each question, on the document of the question that lies half of the set away."""
    half = len(examples) // 2
    return [replace(examples[at - half].query, question=each.query.question) for at, each in enumerate(examples)]


def scores(system: Answerer, examples: Sequence[Example]) -> list[float]:
    """The columns of the table."""
    rankings = system.predict([example.query for example in examples])
    ranked = measure(rankings, [example.labels for example in examples])
    offered = fmean(r.answer is not None and e.labels[r.answer] for r, e in zip(rankings, examples, strict=True))
    withheld = (fmean(r.answer is None for r in each) for each in (rankings, system.predict(misplaced(examples))))
    return [ranked["acc"], offered, ranked["map"], *withheld]


def long_document_seconds(system: Answerer, examples: Sequence[Example]) -> float:
    """Processor time for one question on `LONG` words."""
    texts = list(dict.fromkeys(text for example in examples for text in example.query.texts))
    long = [text for text, words in zip(texts, accumulate(len(t.split()) for t in texts), strict=True) if words <= LONG]
    start = time.process_time()
    system.predict([Query.of(example.query.question, " ".join(long)) for example in examples[:TIMED]])
    return (time.process_time() - start) / TIMED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("systems", nargs="*", default=[SYSTEMS.default])
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--only", action="append", choices=("Stories", "News", "Search results"))
    arguments = parser.parse_args()
    sets = question_sets(arguments.data, arguments.dev)
    headers = ["Questions", "Right at the top", "Right and offered", "MAP", "No answer", "Unrelated: no answer"]
    for spec in arguments.systems:
        system = SYSTEMS.load(spec)
        chosen = {name: sets[name] for name in arguments.only or sets}
        rows = [[f"{name} ({len(examples)})", *scores(system, examples)] for name, examples in chosen.items()]
        print(f"`{spec}`: {long_document_seconds(system, sets['Stories']):.2f} s for {LONG:,} words\n")
        print(tabulate(rows, headers, "github", floatfmt=".3f"), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
