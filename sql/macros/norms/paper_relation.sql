-- Which of the paper's three relations a name stands for, in English or Japanese; else NULL.
CREATE OR REPLACE MACRO paper_relation(name) AS
CASE
    WHEN regexp_full_match(name, 'synonym[sy]?|[類同]義[語性]?') THEN 'synonymy'
    WHEN regexp_full_match(name, 'antonym[sy]?|[反対]義[語性]?|反対語|反意語?') THEN 'antonymy'
    WHEN regexp_full_match(name, 'associati(vity|ons?|ve)|連想[語性]?') THEN 'associativity'
END;
