"""Prints values.hpp: what scikit-learn, statsmodels and glmnet make of the tests' seeded data.

Run it with the peers that `./run bench` installs, then clang-format the result:
    PATH=build/peers/bin:$PATH python tests/reference/make_values.py > tests/reference/values.hpp
"""

import io
import math
import subprocess
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from scipy import stats
from sklearn import calibration, metrics
from sklearn.linear_model import LogisticRegression

MASK = 2**64 - 1


class Random:
    """The generator of core/random.hpp."""

    def __init__(self, seed):
        self.state = seed

    def uniform(self):
        z = self.state = (self.state + 0x9E3779B97F4A7C15) & MASK
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK
        return ((z ^ (z >> 31)) >> 11) / 2**53

    def normal(self):
        return math.sqrt(-2 * math.log(1 - self.uniform())) * math.cos(2 * math.pi * self.uniform())


def uniforms(count, low, high, seed):
    random = Random(seed)
    return np.array([low + (high - low) * random.uniform() for _ in range(count)])


def draw(classes, rows=200, columns=6):
    """test::draw, with its default recipe."""
    random = Random(1)
    truth = np.array([random.normal() for _ in range(classes * columns)]).reshape(classes, -1) / math.sqrt(columns)
    x, y = np.zeros((rows, columns)), np.zeros(rows, int)
    for i in range(rows):
        value = random.normal()
        for j in range(columns):
            value = 0.4 * value + math.sqrt(1 - 0.4**2) * random.normal()
            x[i, j] = value + 0.3 if random.uniform() < 1 else 0
        noise = [-math.log(-math.log(1 - random.uniform())) for _ in range(classes)]
        y[i] = i if i < classes else np.argmax(truth @ x[i] + noise)
    return x, y


def show(name, *parts):
    values = np.concatenate([np.ravel(part) for part in parts])
    print(f"inline const std::vector<double> {name}{{{', '.join(f'{value:.12g}' for value in values)}}};")


def fits():
    for classes in (2, 3):
        x, y = draw(classes)
        ridge = LogisticRegression(C=1 / (0.02 * WEIGHTS.sum()), solver="newton-cg", tol=1e-12).fit(x, y, WEIGHTS)
        show(f"sklearn_ridge_{classes}", ridge.coef_, ridge.intercept_)
        net = LogisticRegression(
            penalty="elasticnet", l1_ratio=0.6, C=1 / (0.05 * 200), solver="saga", tol=1e-12, max_iter=10**5
        ).fit(x, y)
        show(f"sklearn_elastic_net_{classes}", net.coef_, net.intercept_)
    x, y = draw(2)
    design = sm.add_constant(x, prepend=False)
    show(
        "statsmodels_glm",
        sm.GLM(y, design, sm.families.Binomial(), OFFSETS, freq_weights=WEIGHTS).fit(tol=1e-13).params,
    )
    table = io.StringIO()
    np.savetxt(table, np.column_stack([y, draw(3)[1], WEIGHTS, OFFSETS, x, draw(3)[0]]))
    script = Path(__file__).with_name("glmnet_values.R")
    lines = subprocess.run(["Rscript", script], input=table.getvalue(), text=True, capture_output=True, check=True)
    for name, *values in map(str.split, lines.stdout.splitlines()):
        show(name, np.array(values, float))


def scores():
    y = draw(2)[1]
    p = np.round(0.2 * y + uniforms(200, 0.05, 0.75, 4), 2) + 0.001  # many ties, none on a bin's edge
    weighted = {"sample_weight": WEIGHTS}
    of_probabilities = (
        metrics.log_loss,
        metrics.brier_score_loss,
        metrics.roc_auc_score,
        metrics.average_precision_score,
    )
    of_labels = (metrics.accuracy_score, metrics.precision_score, metrics.recall_score, metrics.f1_score)
    show(
        "sklearn_metrics_2",
        [f(y, p, **weighted) for f in of_probabilities],
        [f(y, p > 0.5, **weighted) for f in of_labels],
    )
    show("sklearn_calibration", *calibration.calibration_curve(y, p, n_bins=5))
    y = draw(3)[1]
    p = uniforms(600, 0.1, 1, 5).reshape(200, 3) + 0.3 * np.eye(3)[y]
    p /= p.sum(axis=1, keepdims=True)
    show(
        "sklearn_metrics_3",
        [f(y, p, **weighted) for f in of_probabilities[:2]],
        metrics.roc_auc_score(y, p, multi_class="ovr", **weighted),
        metrics.average_precision_score(y, p, **weighted),
        metrics.accuracy_score(y, p.argmax(axis=1), **weighted),
        [f(y, p.argmax(axis=1), average="macro", **weighted) for f in of_labels[1:]],
    )


def diagnostics():
    x, y = draw(2)
    design = sm.add_constant(x)
    fit = sm.GLM(y, design, sm.families.Binomial(), OFFSETS).fit(tol=1e-14)
    fit = fit.model.fit(start_params=fit.params)  # its working weights lag one step behind
    show("statsmodels_errors_2", fit.bse)
    show("statsmodels_p_values_2", fit.pvalues)
    show("statsmodels_fit_2", fit.deviance, fit.null_deviance, fit.aic, fit.bic_llf)
    show("statsmodels_leverage", fit.get_influence().hat_matrix_diag[:8])
    show("statsmodels_cooks_distance", fit.get_influence().cooks_distance[0][:8])
    weights = fit.mu * (1 - fit.mu)
    show(
        "statsmodels_inflation",
        [1 / (1 - sm.WLS(x[:, j], np.delete(design, j + 1, 1), weights).fit().rsquared) for j in range(6)],
    )
    show("statsmodels_probability_interval", fit.get_prediction(design[3:4], offset=OFFSETS[3:4]).conf_int())
    show("scipy_log_chi_squared_tails", stats.chi2.logsf([0.3, 11, 400, 2100, 3000], [1, 5, 6, 2001, 1000]))


def inference(classes):
    """Classical, HC0, HC1 and clustered errors; marginal effects and their errors; R2 and likelihood-ratio tests."""
    x, y = draw(classes)
    design = sm.add_constant(x)
    family = sm.Logit if classes == 2 else sm.MNLogit
    fit, smaller = (family(y, design[:, :width]).fit(tol=1e-13, disp=False) for width in (7, 5))
    scores, bread = fit.model.score_obs(fit.params.ravel("F")), fit.cov_params()
    clustered = np.array([scores[g::23].sum(axis=0) for g in range(23)])
    hc0, by_cluster = (np.sqrt(np.diag(bread @ u.T @ u @ bread)) for u in (scores, clustered))
    effects = fit.get_margeff()
    show(
        f"statsmodels_inference_{classes}",
        fit.bse.T,
        hc0,
        hc0 * math.sqrt(200 / (200 - fit.params.size)),
        by_cluster * math.sqrt(23 / 22),
        effects.margeff.T,
        effects.margeff_se.T,
        [
            fit.prsquared,
            fit.llr,
            math.log(fit.llr_pvalue),
            stats.chi2.sf(2 * (fit.llf - smaller.llf), 2 * (classes - 1)),
        ],
    )


WEIGHTS = uniforms(200, 0, 2, 2)
OFFSETS = uniforms(200, -1, 1, 3)
print("// Written by make_values.py. Coefficients come first, then intercepts.\n#pragma once\n\n#include <vector>\n")
print("namespace reference {\n")
fits()
scores()
diagnostics()
inference(2)
inference(3)
print("\n}  // namespace reference")
