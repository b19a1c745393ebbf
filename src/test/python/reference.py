"""Writes the scikit-learn values that the tests compare with.

usage: python reference.py > ../resources/scikit-learn.json
"""

import json

import numpy as np
import sklearn
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import (
    RBF,
    DotProduct,
    ExpSineSquared,
    Matern,
    RationalQuadratic,
    WhiteKernel,
)
from sklearn.gaussian_process.kernels import ConstantKernel as Constant

NOISE = 0.05
LENGTHS = [0.7, 1.3, 2.1]

# Expression, kernel, inputs, rows, and for each of Mercer's parameters its place in
# scikit-learn's theta where the two differ (it sorts rq's alpha before the length).
CASES = [
    ("1.7 * rbf(length=[0.7, 1.3, 2.1])", 1.7 * RBF(LENGTHS), 3, 450, None),
    ("0.8 * rbf(length=0.9)", 0.8 * RBF(0.9), 3, 40, None),
    ("1.2 * matern12(length=[0.7, 1.3, 2.1])", 1.2 * Matern(LENGTHS, nu=0.5), 3, 70, None),
    ("1.2 * matern32(length=[0.7, 1.3, 2.1])", 1.2 * Matern(LENGTHS, nu=1.5), 3, 70, None),
    ("1.2 * matern52(length=[0.7, 1.3, 2.1])", 1.2 * Matern(LENGTHS, nu=2.5), 3, 70, None),
    ("2 * rq(length=1.1, alpha=0.6)", 2.0 * RationalQuadratic(1.1, 0.6), 2, 50, [0, 2, 1]),
    ("1.5 * periodic(length=0.8, period=1.7)", 1.5 * ExpSineSquared(0.8, 1.7), 1, 50, None),
    ("0.3 * linear() + 2 * constant()", 0.3 * DotProduct(0, "fixed") + Constant(2), 3, 30, None),
    (
        "1.5 * rbf(length=2) * (0.5 * matern32(length=1.4) + 0.2 * linear())",
        1.5 * RBF(2) * (0.5 * Matern(1.4, nu=1.5) + 0.2 * DotProduct(0, "fixed")),
        2,
        60,
        None,
    ),
    (
        "9 * rbf(length=6) + 2 * rbf(length=9) * periodic(length=1.3, period=1)"
        " + 0.4 * rq(length=1.2, alpha=0.78) + 0.03 * rbf(length=0.134)",
        9.0 * RBF(6)
        + 2.0 * RBF(9) * ExpSineSquared(1.3, 1)
        + 0.4 * RationalQuadratic(1.2, 0.78)
        + 0.03 * RBF(0.134),
        1,
        120,
        [0, 1, 2, 3, 4, 5, 6, 8, 7, 9, 10],
    ),
]


def reference(random, expression, kernel, inputs, rows, order):
    x = random.uniform(-2, 2, (rows, inputs)).round(3)
    y = (np.sin(2 * x).sum(axis=1) + 0.2 * random.standard_normal(rows)).round(3)
    queries = random.uniform(-2.5, 2.5, (6, inputs)).round(3)
    model = GaussianProcessRegressor(kernel + WhiteKernel(NOISE), alpha=0, optimizer=None).fit(x, y)
    mean, deviation = model.predict(queries, return_std=True)
    evidence, gradient = model.log_marginal_likelihood(model.kernel_.theta, eval_gradient=True)
    return {
        "kernel": expression,
        "noise": NOISE,
        "x": x.tolist(),
        "y": y.tolist(),
        "queries": queries.tolist(),
        "mean": mean.tolist(),
        "variance": (deviation**2).tolist(),
        "evidence": evidence,
        "gradient": (gradient if order is None else gradient[[*order, -1]]).tolist(),
    }


def main():
    random = np.random.default_rng(7)
    cases = ",\n".join(json.dumps(reference(random, *case)) for case in CASES)
    print(f'{{"scikitLearn": "{sklearn.__version__}", "cases": [\n{cases}\n]}}')


if __name__ == "__main__":
    main()
