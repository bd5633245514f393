"""Write the class that scikit-learn's NearestCentroid gives each new row.

usage: python nearest_centroid.py TRAIN NEW OUT

TRAIN and NEW are matrices from `write_matrix()` in harness.R, and the first column of TRAIN holds
the classes. OUT gets one class a line. Prints the fit's time as peers.py does.
"""

import sys

import numpy as np
from sklearn.neighbors import NearestCentroid

from peers import read_matrix, report


def main(train_path: str, new_path: str, out_path: str) -> None:
    train = read_matrix(train_path)
    x, y = train[:, 1:], train[:, 0].astype(int)
    model = NearestCentroid()
    report("sklearn", lambda: (model.fit(x, y).centroids_, 0), x, runs=1)
    np.savetxt(out_path, model.predict(read_matrix(new_path)), fmt="%d")


if __name__ == "__main__":
    main(*sys.argv[1:])
