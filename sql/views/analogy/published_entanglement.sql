-- One row per verb of Table 5 in Kikuchi, Hara and Suzuki: the 30 with the most frequent negations.
-- To compare your results with it, join `entanglement` on word.
-- @order score_sum DESC
CREATE OR REPLACE VIEW published_entanglement AS
SELECT word, score_sum::DOUBLE AS score_sum, intersection::DOUBLE AS intersection
FROM (
    VALUES
        ('くる', 90, 0.50), ('いる', 89, 0.72), ('出来る', 83, 0.33), ('認める', 81.5, 0.25),
        ('来る', 81.5, 0.22), ('用いる', 80.5, 0.20), ('使う', 79.25, 0.24), ('する', 78, 0.28),
        ('行う', 69, 0.32), ('持つ', 66, 0.40), ('与える', 65.75, 0.40), ('言う', 63.25, 0.10),
        ('できる', 60.75, 0.37), ('出る', 54.5, 0.27), ('見える', 53.5, 0.13), ('入る', 53, 0.22),
        ('受ける', 51.75, 0.32), ('知る', 38.75, 0.25), ('出す', 30.5, 0.29), ('つく', 21.75, 0.10),
        ('含む', 21.25, 0.17), ('変わる', 7.25, 0.10), ('見る', 6.75, 0.13), ('入れる', 5.75, 0.16),
        ('得る', 0.5, 0.11), ('書く', 0, 0.11), ('なる', 0, 0.09), ('伴う', 0, 0.09),
        ('選ぶ', 0, 0.07), ('終わる', 0, 0.06)
) AS table_5 (word, score_sum, intersection);
