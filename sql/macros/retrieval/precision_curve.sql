-- Interpolated precision at recall 0, 0.1, ... 1, from the rising ranks of the hits and the number
-- of relevant words. Recall is compared in integers.
CREATE OR REPLACE MACRO precision_curve(ranks, relevant) AS
list_transform(
    range(11),
    lambda tenths: coalesce(
        list_max(list_transform(
            range(1, len(ranks) + 1),
            lambda hits: CASE WHEN 10 * hits >= tenths * relevant THEN hits / ranks[hits] ELSE 0 END
        )),
        0
    )
);
