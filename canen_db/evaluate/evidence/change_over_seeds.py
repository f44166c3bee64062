"""Change scores from distances that are averaged over seeds, which steadies each word's rank."""

import numpy as np

from canen_db.evaluate import change, measures
from canen_db.evaluate.evidence.rows import EvidenceRows
from canen_db.evaluate.evidence.stored import Distances, Field, grouped
from canen_db.evaluate.testsets import Testset


def add(ledger: EvidenceRows, field: Field, testset: Testset, distances: Distances) -> None:
    gold = {item.word: item.gold for item in testset.items}
    places = {item.word: place for place, item in enumerate(testset.items)}
    alike = grouped(
        (group for group in field.groups if not group[0].is_control),
        lambda group: (group[0].filter, group[0].profile, *sorted(run.region for run in group)),
    )
    for (filter, profile, *regions), groups in alike.items():
        measured = [distances.of(group, field.lookup) for group in groups]
        foci = [distances.foci(group, field.lookup, testset.name) for group in groups]
        for focus in [field.focus] if field.focus else regions:
            if not (seeds := [n for n, scored in enumerate(foci) if focus in scored]):
                continue
            words = measures.common_words([measured[n] for n in seeds], gold)
            about = field.labels | {
                "filter": filter,
                "profile": profile,
                "focus": focus,
                "controls": ", ".join(region for region in regions if region != focus),
                "testset": testset.name,
                "testset_stamp": testset.stamp,
                "n_words": len(words),
                "n_missing": len(gold) - len(words),
                "n_seeds": len(seeds),
                "items_id": ledger.items_id({testset: [places[word] for word in words]}),
                "model_ids": sorted(run.model_id for n in seeds for run in groups[n]),
            }
            means = measures.averaged([measured[n] for n in seeds], words)
            answers = np.array([gold[word] for word in words])
            for score in change.score(means, focus, answers, testset.is_graded):
                ledger.add("change_evidence", **about, **score.row())
