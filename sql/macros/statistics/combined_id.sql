-- Packs two 32-bit ids into one 64-bit number, which is faster to group and join on than two
-- columns.
CREATE OR REPLACE MACRO combined_id(high_id, low_id) AS high_id * 4294967296 + low_id;
