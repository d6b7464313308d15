-- Translates the name of a relation, in English or Japanese, to one of the three in Kasahara et
-- al.: synonymy, antonymy or associativity. Any other name gives NULL.
CREATE OR REPLACE MACRO paper_relation(name) AS
CASE
    WHEN regexp_full_match(name, 'synonym[sy]?|[類同]義[語性]?') THEN 'synonymy'
    WHEN regexp_full_match(name, 'antonym[sy]?|[反対]義[語性]?|反対語|反意語?') THEN 'antonymy'
    WHEN regexp_full_match(name, 'associati(vity|ons?|ve)|連想[語性]?') THEN 'associativity'
END;
