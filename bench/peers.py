"""Time the fastest k-means peers on one workload.

usage: python peers.py X START TASK [PEER ...]

X and START are matrices from `write_matrix()` in harness.R. TASK is `lloyd` (from START, at most
50 iterations), `seed` (greedy k-means++), `fit` (the peer's defaults), `fit10` (ten starts) or
`predict` (after one iteration from START). Prints `peer seconds sse iterations` per line. The
data are already in the peer's layout and precision when the clock starts.

TASK may also be `minibatch` or `bisecting`, which print a line for each of five seeds.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import BisectingKMeans, KMeans, MiniBatchKMeans, kmeans_plusplus
from sklearn.metrics import pairwise_distances_argmin_min
from sklearnex.cluster import KMeans as OneDal
from threadpoolctl import threadpool_limits

THREADS = 2
Matrix = NDArray[np.floating[Any]]
# Returns the centres and the number of iterations.
Run = Callable[[], tuple[Matrix, int]]

PEERS: dict[str, tuple[Any, type, dict[str, str]]] = {
    "onedal": (OneDal, np.float64, {}),
    "onedal32": (OneDal, np.float32, {}),
    "sklearn": (KMeans, np.float64, {}),
    "elkan": (KMeans, np.float64, {"algorithm": "elkan"}),
}
STRATEGIES = {"minibatch": MiniBatchKMeans, "bisecting": BisectingKMeans}


def read_matrix(path: str) -> Matrix:
    rows, cols = np.fromfile(path, dtype="<i4", count=2)
    return np.ascontiguousarray(np.fromfile(path, dtype="<f8", offset=8).reshape(cols, rows).T)


def report(peer: str, run: Run, x: Matrix, runs: int = 3) -> None:
    """Print the least time of `runs` runs, or of fewer once they pass four seconds in all."""
    times: list[float] = []
    with threadpool_limits(THREADS):
        while len(times) < runs and sum(times) < 4:
            began = time.perf_counter()
            centers, iterations = run()
            times.append(time.perf_counter() - began)
    sse = (pairwise_distances_argmin_min(x, centers.astype(float))[1] ** 2).sum()
    print(peer, f"{min(times):.6f}", f"{sse:.10g}", iterations, flush=True)


def prepare(peer: str, task: str, x: Matrix, start: Matrix) -> Run:
    estimator, precision, options = PEERS[peer]
    x, start = x.astype(precision, copy=False), start.astype(precision)
    settings: dict[str, dict[str, object]] = {
        "lloyd": {"init": start, "n_init": 1, "max_iter": 50, "tol": 0},
        "fit": {"n_init": 1, "random_state": 1},
        "fit10": {"n_init": 10, "random_state": 1},
        "predict": {"init": start, "n_init": 1, "max_iter": 1},
    }
    model = estimator(len(start), **settings[task], **options)

    def fit() -> tuple[Matrix, int]:
        model.fit(x)
        return model.cluster_centers_, model.n_iter_

    def predict() -> tuple[Matrix, int]:
        model.predict(x)
        return model.cluster_centers_, 0

    if task != "predict":
        return fit
    fit()
    return predict


def report_seeds(peer: str, estimator: Any, x: Matrix, k: int) -> None:
    """Print one default fit per seed, with the sum of squares of its own labels."""
    for seed in range(1, 6):
        with threadpool_limits(THREADS):
            began = time.perf_counter()
            model = estimator(k, random_state=seed).fit(x)
            seconds = time.perf_counter() - began
        steps = getattr(model, "n_steps_", k - 1)
        print(peer, f"{seconds:.6f}", f"{model.inertia_:.10g}", steps, flush=True)


def main(x_path: str, start_path: str, task: str, *wanted: str) -> None:
    x, start = read_matrix(x_path), read_matrix(start_path)
    if task == "seed":
        report("sklearn", lambda: (kmeans_plusplus(x, len(start), random_state=1)[0], 0), x)
        return
    if task in STRATEGIES:
        report_seeds("sklearn", STRATEGIES[task], x, len(start))
        return
    for peer in wanted or PEERS:
        report(peer, prepare(peer, task, x, start), x, runs=1 if task == "fit10" else 3)


if __name__ == "__main__":
    main(*sys.argv[1:])
