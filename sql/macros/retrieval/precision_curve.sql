-- A list of the interpolated precision at recall 0, 0.1, ... 1. `ranks` lists the ranks of the hits
-- in ascending order, and `relevant` is the number of gold targets.
CREATE OR REPLACE MACRO precision_curve(ranks, relevant) AS
list_transform(
    range(11),
    lambda tenths: coalesce(
        list_max(list_transform(
            range(1, len(ranks) + 1),
            -- Recall is hits / relevant. Comparing it in integers avoids rounding errors.
            lambda hits: CASE WHEN 10 * hits >= tenths * relevant THEN hits / ranks[hits] ELSE 0 END
        )),
        0
    )
);
