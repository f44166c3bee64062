"""The formulas of docs/methods/verdicts.md, copied into plain Python and compared with the code."""

import doctest
from math import inf, log, sqrt
from pathlib import Path
from statistics import mean, variance
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import nct, norm, t

from canen_db.stats import influence, verdicts
from canen_db.stats.effects import Contrast, SeedScores, VarianceEstimator

PAGE = Path(__file__).parents[2] / "docs" / "methods" / "verdicts.md"
PAIRS = ["ab", "ac", "bc", "de", "df", "gh", "ii", "jk"]
SHARE_A_WORD = np.array([[bool(set(i) & set(j)) for j in PAIRS] for i in PAIRS])


def q(u):
    return max(u @ SHARE_A_WORD @ u, u @ u)


def s(f, c, n):
    return (f + c) / n + max(c - f, 0)


def random_contrast(rng, n):
    """Return scores x and y, their influences, and what steps 2 and 3 derive from them."""
    scale, shift = 10 ** rng.uniform(-3, -1.5), 10 ** rng.uniform(-4, -2)
    x, y = rng.normal(0.4 + rng.choice([-0.2, 0, 0.2]), scale, n), rng.normal(0.4, scale, n)
    u_f, u_c = (
        rng.normal(0, shift, len(PAIRS))
        + rng.normal(0, scale * rng.uniform(0.1, 1), (n, len(PAIRS)))
        for _ in range(2)
    )
    p_f, p_c = (sum(q(u_s - u.mean(axis=0)) for u_s in u) / (n - 1) for u in (u_f, u_c))
    return SimpleNamespace(
        **{"n": n, "x": x, "y": y, "u_f": u_f, "u_c": u_c, "p_f": p_f, "p_c": p_c},
        r_f=variance(x) / p_f,
        r_c=variance(y) / p_c,
        n_sharing=rng.integers(1, 3),
        n_tokens=10 ** rng.uniform(5, 7),
        n_items=rng.choice([20, 3000]),
        is_redrawn=rng.random() < 0.3,
    )


def steps_3_and_4(contrast, pool):
    distances = [abs(log(other.n_tokens / contrast.n_tokens)) for other in pool]
    nearest = sorted(range(len(pool)), key=distances.__getitem__)[:12]
    in_c = [j for j in range(len(pool)) if distances[j] <= log(3) or j in nearest]
    in_f = [j for j in in_c if pool[j].is_redrawn == contrast.is_redrawn]
    w = [(other.n - 1) / other.n_sharing for other in pool]
    nu_f, nu_c = sum(w[j] for j in in_f), sum(w[j] for j in in_c)
    f = contrast.p_f / nu_f * sum(w[j] * pool[j].r_f for j in in_f)
    c = contrast.p_c / nu_c * sum(w[j] * pool[j].r_c for j in in_c)
    h = f * sqrt(2 / nu_f + 2 / nu_c)
    v = max(s(f, c, contrast.n), min(c - f + 1.5 * h, c))
    a, b = c * (1 + 1 / contrast.n), f * (1 - 1 / contrast.n)
    return SimpleNamespace(
        v=v,
        p=s(contrast.p_f, contrast.p_c, contrast.n),
        limit=min(max(c - f, 0) + h / 2, v),
        k=(a - b) ** 2 / (a**2 + b**2) if c > f else 0,
        omega=np.array([v * w[j] / nu_c if j in in_c else 0 for j in range(len(pool))]),
        w=np.array(w),
    )


def steps_5_to_7(contrasts, pool, m):
    groups = [steps_3_and_4(contrast, pool) for contrast in contrasts]
    g, n = len(groups), min(contrast.n for contrast in contrasts)
    n_items = max(contrast.n_items for contrast in contrasts)
    v, p, limit = (
        sum(vars(group)[name] for group in groups) / g**2 for name in ("v", "p", "limit")
    )
    i = max(q(sum(c.u_f.mean(axis=0) - c.u_c.mean(axis=0) for c in contrasts) / g) - p, 0)
    se, limiting_se = (max(sqrt(part + i), 1 / (n_items * sqrt(g))) for part in (v, limit))

    omega = sum(group.omega for group in groups)
    nu_1 = sum(omega) ** 2 / sum(omega**2 / groups[0].w)
    nu_2 = max(nu_1 * max(mean(float(group.k) for group in groups), 6 / max(n, 3) ** 2), n - 1)
    nu = min(nu_2 * (1 + i / max(v, p)) ** 2, n_items - 1)

    d = mean(mean(contrast.x) - mean(contrast.y) for contrast in contrasts)
    critical = t.ppf(1 - 0.025 / m, nu)
    noncentrality = brentq(lambda shift: nct.sf(critical, nu, shift) - 0.8, 0, 2 * critical + 1)
    return {
        "low": d - t.ppf(0.975, nu) * se,
        "high": d + t.ppf(0.975, nu) * se,
        "p_value": 2 * t.sf(abs(d) / se, nu),
        "detectable": noncentrality * se,
        "detectable_limit": (t.ppf(1 - 0.025 / m, inf) + norm.ppf(0.8)) * limiting_se,
    }


@pytest.mark.parametrize(
    ("n_filters", "n_groups", "seeds"),
    [(1, 1, [3]), (6, 1, [2]), (20, 1, [3]), (12, 3, [2, 3, 5]), (25, 2, [10, 30])],
)
def test_the_code_computes_what_the_manual_says(n_filters, n_groups, seeds):
    rng, items = np.random.default_rng(n_filters), influence.Items(map(tuple, PAIRS))
    filters = [
        [random_contrast(rng, int(rng.choice(seeds))) for _ in range(n_groups)]
        for _ in range(n_filters)
    ]
    pool = [data for groups in filters for data in groups]
    for data in pool:
        data.contrast = Contrast(
            SeedScores.from_seeds(list(zip(data.x, data.u_f, strict=True)), items),
            SeedScores.from_seeds(list(zip(data.y, data.u_c, strict=True)), items),
            data.n_tokens,
            data.n_items,
            data.is_redrawn,
        )
    n_sharing = {data.contrast: data.n_sharing for data in pool}
    estimator = VarianceEstimator(list(n_sharing), items, n_sharing)
    contrasts = [[data.contrast for data in groups] for groups in filters]
    family = [(mean(c.effect for c in own), estimator.uncertainty(own)) for own in contrasts]

    for verdict, groups in zip(verdicts.judge(family), filters, strict=True):
        expected = steps_5_to_7(groups, pool, n_filters)
        assert {name: vars(verdict)[name] for name in expected} == pytest.approx(expected, rel=1e-5)


def test_the_manuals_example_prints_what_it_shows():
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted) == (0, 8)
