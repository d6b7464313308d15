-- Judges a claim that a figure lies above a threshold, from the figure's interval. The claim is
-- supported if all of the interval is above it, and contradicted if all of it is below.
CREATE OR REPLACE MACRO verdict(low, high, threshold) AS
CASE
    WHEN low IS NULL OR high IS NULL OR isnan(low) OR isnan(high) THEN 'too little data'
    WHEN low > threshold THEN 'supported'
    WHEN high < threshold THEN 'contradicted'
    ELSE 'inconclusive'
END;
