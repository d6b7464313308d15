-- The analogy method of Kikuchi, Hara and Suzuki: 3cosadd. Their claims are tested with this
-- method.
CREATE OR REPLACE MACRO paper_method() AS '3cosadd';
