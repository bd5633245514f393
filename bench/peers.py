"""Time the fastest k-means peers for `python_peers()` in peers.R.

Each line of input is a `Job` in JSON. Its answer is a line of `peer seconds sse iterations` for
each peer, and then an empty line.
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse
from sklearn.cluster import BisectingKMeans, KMeans, MiniBatchKMeans, kmeans_plusplus
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances_argmin_min
from sklearn.neighbors import NearestCentroid
from sklearnex.cluster import KMeans as OneDal
from threadpoolctl import threadpool_limits

Matrix = NDArray[np.floating[Any]]

PEERS: dict[str, tuple[Any, type, dict[str, str]]] = {
    "onedal": (OneDal, np.float64, {}),
    "onedal32": (OneDal, np.float32, {}),
    "sklearn": (KMeans, np.float64, {}),
    "elkan": (KMeans, np.float64, {"algorithm": "elkan"}),
}
STRATEGIES = {"minibatch": MiniBatchKMeans, "bisecting": BisectingKMeans}
# Elkan keeps a double for each row and centre.
MOST_ELKAN_BOUNDS = 250_000_000
CLEARLY_SLOWER = 2


@dataclass(frozen=True)
class Job:
    task: str  # a key of TASKS
    x: Any  # dense or sparse
    start: Matrix
    threads: int
    weights: Matrix | None = None
    labels: Matrix | None = None
    peers: list[str] = field(default_factory=list)  # by default, all that do the task
    iterations: int = 50  # the limit of `lloyd`
    convert: bool = False  # whether the clock starts on R's column-major doubles
    race: bool = False  # whether to drop a peer that is clearly slower than another
    runs: int = 3
    budget: float = 4  # seconds after which a peer is not run again
    seed: int = 1
    out: str = ""  # where `centroid` writes the class of each row of `start`


class Result(NamedTuple):
    centers: Matrix
    iterations: int = 0
    sse: float | None = None  # by default, that of the nearest centres


Run = Callable[[], Result]


@dataclass
class Timing:
    run: Run
    times: list[float] = field(default_factory=list)
    result: Result = field(init=False)

    def repeat(self) -> None:
        began = time.perf_counter()
        self.result = self.run()
        self.times.append(time.perf_counter() - began)


def read_matrix(path: str) -> Any:
    """Read what `write_matrix()` in peers.R wrote."""
    with open(path, "rb") as file:
        rows, cols, filled = (int(count) for count in np.fromfile(file, "<i4", 3))
        if filled < 0:
            return np.fromfile(file, "<f8").reshape(cols, rows).T
        starts, columns = np.fromfile(file, "<i4", rows + 1), np.fromfile(file, "<i4", filled)
        return csr_array((np.fromfile(file, "<f8"), columns, starts), shape=(rows, cols))


def read_job(line: str) -> Job:
    fields = json.loads(line)
    for name, path in fields.pop("files").items():
        matrix = read_matrix(path)
        fields[name] = matrix.ravel() if name in ("weights", "labels") else matrix
    job = Job(**fields)
    return job if job.convert or issparse(job.x) else replace(job, x=np.ascontiguousarray(job.x))


def kmeans(job: Job, peer: str) -> Run:
    estimator, precision, options = PEERS[peer]
    start: Matrix = np.ascontiguousarray(job.start, dtype=precision)
    settings: dict[str, object] = {"init": start, "n_init": 1, "max_iter": 1}
    if job.task == "lloyd":
        settings |= {"max_iter": job.iterations, "tol": 0}
    elif job.task.startswith("fit"):
        settings = {"n_init": 10 if job.task == "fit10" else 1, "random_state": job.seed}
    if estimator is OneDal:
        settings["n_jobs"] = job.threads
    model = estimator(len(start), **settings, **options)
    x = job.x if job.convert else job.x.astype(precision, copy=False)

    def fit() -> Result:
        model.fit(x.astype(precision, copy=False), sample_weight=job.weights)
        return Result(model.cluster_centers_, model.n_iter_)

    def apply() -> Result:
        getattr(model, job.task)(x.astype(precision, copy=False))
        return Result(model.cluster_centers_)

    if job.task not in ("predict", "transform"):
        return fit
    fit()
    return apply


def seed(job: Job, _: str) -> Run:
    return lambda: Result(kmeans_plusplus(job.x, len(job.start), random_state=job.seed)[0])


def strategy(job: Job, _: str) -> Run:
    def fit() -> Result:
        model = STRATEGIES[job.task](len(job.start), random_state=job.seed).fit(job.x)
        # A bisecting fit labels by its tree, so its own sum is not that of the nearest centres.
        return Result(model.cluster_centers_, sse=model.inertia_)

    return fit


def partial_fit(job: Job, _: str) -> Run:
    model = MiniBatchKMeans(len(job.start), init=job.start, n_init=1)
    model.partial_fit(job.start)
    return lambda: Result(model.partial_fit(job.x).cluster_centers_)


def centroid(job: Job, _: str) -> Run:
    model = NearestCentroid()
    if job.out:
        np.savetxt(job.out, model.fit(job.x, job.labels).predict(job.start), fmt="%d")
    return lambda: Result(model.fit(job.x, job.labels).centroids_)


TASKS: dict[str, Callable[[Job, str], Run]] = {
    **dict.fromkeys(["lloyd", "fit", "fit10", "predict", "transform"], kmeans),
    **dict.fromkeys(STRATEGIES, strategy),
    "seed": seed,
    "partial_fit": partial_fit,
    "centroid": centroid,
}


def entrants(job: Job) -> list[str]:
    peers = job.peers or (list(PEERS) if TASKS[job.task] is kmeans else ["sklearn"])
    (n, d), k = job.x.shape, len(job.start)
    if not job.race:
        return peers
    if n * k > MOST_ELKAN_BOUNDS or job.task in ("predict", "transform"):
        peers = [peer for peer in peers if peer != "elkan"]
    # A tenth of a long job's rows is enough to tell the slow peers.
    long = n >= 100 * k and n * (d + 16) * (k + 8) * job.iterations > 2e9
    if job.task != "lloyd" or not long:
        return peers
    weights = None if job.weights is None else job.weights[: n // 10]
    return list(first_round(replace(job, x=job.x[: n // 10], weights=weights), peers))


def first_round(job: Job, peers: list[str]) -> dict[str, Timing]:
    timings = {peer: Timing(TASKS[job.task](job, peer)) for peer in peers}
    for timing in timings.values():
        timing.repeat()
    # A first run may pay a few milliseconds to load code or wake threads.
    limit = CLEARLY_SLOWER * min(timing.times[0] for timing in timings.values()) + 0.02
    return {peer: t for peer, t in timings.items() if not job.race or t.times[0] <= limit}


def sum_of_squares(job: Job, centers: Matrix) -> float:
    squares = pairwise_distances_argmin_min(job.x, centers.astype(float))[1] ** 2
    return float(squares.sum() if job.weights is None else squares @ job.weights)


def answer(job: Job) -> None:
    with threadpool_limits(job.threads):
        timings = first_round(job, entrants(job))
        for timing in timings.values():
            # A first run can wait for fresh memory.
            if job.runs > 1 and timing.times[0] < 2.5:
                timing.repeat()
            while len(timing.times) < job.runs and sum(timing.times) < job.budget:
                timing.repeat()
    for peer, timing in timings.items():
        centers, iterations, own_sum = timing.result
        sse = sum_of_squares(job, centers) if own_sum is None else own_sum
        print(peer, f"{min(timing.times):.6f}", f"{sse:.10g}", iterations)
    print(flush=True)


def warm_up() -> None:
    x = np.random.default_rng(1).random((5000, 4))
    first_round(Job("lloyd", x, x[:3], threads=2, iterations=2), list(PEERS))


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    warm_up()
    for request in sys.stdin:
        answer(read_job(request))
