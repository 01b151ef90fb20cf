"""Saves a second, saves beside busy models, and the time to the first page, with simulated participants."""

import gzip
import json
import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from benchmarks.speed.comparison import Comparison
from benchmarks.speed.servers import Answer, Client, Site, bare_gradio_seconds, potato, textloop

ITEMS = 2000
PEOPLE, ANSWERS_EACH = 20, 15
CROWD, PACE_SECONDS, PACED_ROUNDS = 200, 10, 3
TURNS = 5
"""The sides alternate, and the median turn counts: one turn is short enough for a hiccup to spoil it."""


def compare_saves(data: Path) -> Iterator[Comparison]:
    with textloop(_tweets(data)) as own_site, potato(_tweets(data)) as peer_site:
        crowds = [[site.join() for _ in range(PEOPLE)] for site in (own_site, peer_site)]
        turns = [[_items_a_second(crowd) for crowd in crowds] for _ in range(TURNS)]
    ours, peer = map(statistics.median, zip(*turns, strict=True))
    work = f"Save and get the next, {PEOPLE} participants"
    yield Comparison(work, f"{ours:.0f} a second", f"{peer:.1f} a second", f"{ours / peer:.1f} times as many", "20")


def compare_load(data: Path) -> Iterator[Comparison]:
    with textloop(_tweets(data)) as site:
        crowd = [site.join() for _ in range(CROWD)]
        idle = _paced_p95(crowd)
        with _models_flat_out(site, data):
            busy = _paced_p95(crowd)
    work = f"Save p95, {CROWD} participants, models busy against idle"
    yield Comparison(work, f"{busy * 1000:.1f} ms", f"{idle * 1000:.1f} ms", f"{busy / idle:.1f} times", "3 at most")


def compare_start(data: Path) -> Iterator[Comparison]:
    own_times, bare_times = [], []
    for _ in range(TURNS):
        with textloop(_tweets(data)[:10]) as site:
            own_times.append(site.seconds_to_page)
        bare_times.append(bare_gradio_seconds())
    ours, bare = statistics.median(own_times), statistics.median(bare_times)
    yield Comparison("Start to first page", f"{ours:.2f} s", f"{bare:.2f} s", f"{ours / bare:.2f} times", "1.3 at most")


def _tweets(data: Path) -> list[str]:
    return (data / "noisy/tweeteval_sentiment/val_text.txt").read_text("utf-8").split("\n")[:ITEMS]


def _items_a_second(participants: list[Answer]) -> float:
    """Each participant gives one answer first, untimed, so that nobody pays for a server's warming up."""
    for answer in participants:
        answer()

    def work(answer: Answer) -> None:
        for _ in range(ANSWERS_EACH):
            answer()

    start = time.perf_counter()
    with ThreadPoolExecutor(PEOPLE) as pool:
        list(pool.map(work, participants))
    return PEOPLE * ANSWERS_EACH / (time.perf_counter() - start)


def _paced_p95(crowd: list[Answer]) -> float:
    """Everyone answers every ten seconds, the crowd spread evenly over them."""
    start = time.perf_counter() + 1

    def work(place: int) -> list[float]:
        waits = []
        for turn in range(PACED_ROUNDS):
            time.sleep(max(0, start + (turn + place / len(crowd)) * PACE_SECONDS - time.perf_counter()))
            sent = time.perf_counter()
            crowd[place]()
            waits.append(time.perf_counter() - sent)
        return waits

    with ThreadPoolExecutor(len(crowd)) as pool:
        return statistics.quantiles([w for waits in pool.map(work, range(len(crowd))) for w in waits], n=20)[-1]


@contextmanager
def _models_flat_out(site: Site, data: Path) -> Iterator[None]:
    """A caller for each task, who asks again as soon as she has an answer."""
    with gzip.open(data / "summarization/cnndm/dev.jsonl.gz") as lines:
        article = json.loads(next(lines))["text"]
    bodies = {
        "summarize": {"text": article},
        "answer": {"text": article, "question": "What happened?"},
        "parse": {"text": "The boy wants the girl to believe him."},
        "classify": {"text": "luv this new phone sooo much"},
    }
    for task, body in bodies.items():
        Client(site.port).send("POST", f"/api/v1/{task}", body)
    done = threading.Event()

    def ask(task: str) -> None:
        client = Client(site.port)
        while not done.is_set():
            client.send("POST", f"/api/v1/{task}", bodies[task])

    with ThreadPoolExecutor(len(bodies)) as pool:
        callers = pool.map(ask, bodies)
        try:
            yield
        finally:
            done.set()
        list(callers)
