"""Textloop's side of the model timings: the default systems, from a row in to a row out, as the commands run them."""

from functools import partial

from backend.batch import run_rows
from backend.files.rows import Row
from backend.tasks import TASK_NAMES, get_task
from benchmarks.speed.timing import Runner, answer_jobs


def default_system(name: str) -> Runner:
    task = get_task(name)
    return lambda rows: list(run_rows(task, task.systems.default, (Row(row, 1, "benchmark") for row in rows)))


if __name__ == "__main__":
    answer_jobs({name: partial(default_system, name) for name in TASK_NAMES})
