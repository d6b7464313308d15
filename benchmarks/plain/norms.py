"""RECOLLECTION RELEVANCY: the counts, correlations and gold standard, in pandas."""

import sys

import pandas as pd

PAIR = ["relation", "stimulus", "target"]


def read(path):
    rows = pd.read_csv(path, keep_default_na=False)
    for column in PAIR[1:]:
        rows[column] = rows[column].str.normalize("NFKC").str.strip().str.casefold()
    rows = rows.groupby(PAIR, as_index=False).agg({"weight": "sum", "out_of": "max"})
    return rows.assign(share=rows.weight / rows.out_of)


if __name__ == "__main__":
    recalled, judged = map(read, sys.argv[1:])
    print(len(recalled), (recalled.weight == 1).sum(), (recalled.weight > 1).sum())
    both = recalled.merge(judged, on=PAIR)
    shares = both[["share_x", "share_y"]]
    print(len(both), shares.corr().iloc[0, 1], shares.corr("spearman").iloc[0, 1])
    print(both.groupby("weight_x")[["weight_y", "share_y"]].mean())
    print(both[(both.weight_x > 1) & (both.share_y > 0.5)][PAIR].to_csv())
