"""How often intervals cover the truth, and verdicts are right, on simulated scores.

python -m benchmarks.calibration
"""

import numpy as np

from tests.simulating import covers, from_cosines, from_scores

N_TRIALS = 1000
DESIGNS = {
    "seeds alone": {},
    "selection SD of 0.01": {"selection_sd": 0.01},
    "two seeds": {"selection_sd": 0.01, "n_seeds": 2},
    "ten seeds, selection SD of 0.005": {"selection_sd": 0.005, "n_seeds": 10},
    "the same in three regions": {"selection_sd": 0.005, "n_seeds": 10, "n_regions": 3},
    "four regions": {"selection_sd": 0.01, "n_regions": 4},
    "seeds alone, sizes 100 times apart": {"size_range": 100},
    "one filter": {"selection_sd": 0.01, "n_filters": 1},
    "one filter, seeds alone": {"n_filters": 1},
}


def main() -> None:
    print(f"{'':36} covered  any false verdict  0.04 found  detectable")
    for name, design in DESIGNS.items():
        rng = np.random.default_rng(1)
        null = [from_scores(rng, 0, **design) for _ in range(N_TRIALS)]
        real = [from_scores(rng, 0.04, **design)[0] for _ in range(N_TRIALS)]
        false = np.mean([any(one.verdict != "no evidence" for one in trial) for trial in null])
        print(
            f"{name:36} {np.mean([covers(one, 0.04) for one in real]):7.1%} {false:18.1%} "
            f"{np.mean([one.verdict == 'helps' for one in real]):11.1%} "
            f"{np.median([one.detectable for one in real]):11.3f}"
        )
    for n_regions in (1, 4):
        rng = np.random.default_rng(1)
        trials = (from_cosines(rng, n_regions) for _ in range(N_TRIALS))
        covered = np.mean([covers(found[0], truth) for found, truth in trials])
        print(f"{f'cosines of new pairs, regions: {n_regions}':36} {covered:7.1%}")


if __name__ == "__main__":
    main()
