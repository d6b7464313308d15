-- An aggregate that stands for a set of words, whatever their order. No word may come twice.
CREATE OR REPLACE MACRO digest_of_words(word) AS bit_xor(md5_number(word))::VARCHAR;
