-- The language of the corpus: ja, en, or und if its words were taken as it gave them.
CREATE OR REPLACE MACRO corpus_language() AS
coalesce((SELECT any_value(corpus_languages.language) FROM corpus_languages), 'ja');
