"""Generated responses in the layout of the Small World of Words."""

import numpy as np
import polars as pl

CUES = 12_000
RESPONSES = 60_000


def write_swow(path, subjects, first_id=1, quoted=False):
    """Each subject answers 13 or 14 different cues: 90,000 give 1.2 million rows and 98 MB.

    `quoted` puts every text cell in quotation marks, as R does.
    """
    random = np.random.default_rng(first_id)
    ids = np.arange(first_id, first_id + subjects)
    subject = np.repeat(np.arange(subjects), 13 + (ids % 3 == 0))
    rows = len(subject)
    # The step shares no factor with the number of cues, so no subject meets a cue twice.
    cue = (random.integers(CUES, size=subjects)[subject] + 911 * np.arange(rows)) % CUES

    def per_subject(*values):
        return pl.Series(values).gather(random.integers(len(values), size=subjects)[subject])

    def response(missing):
        word = (cue * 5 + random.zipf(1.5, rows) % RESPONSES) % RESPONSES
        words = "w" + pl.Series(word).cast(pl.String)
        return words.scatter(np.flatnonzero(random.random(rows) < missing), "No more responses")

    pl.DataFrame(
        {
            "participantID": ids[subject],
            "age": per_subject(*range(16, 80)),
            "gender": per_subject("Fe", "Ma", "X"),
            "nativeLanguage": per_subject("Canada", "Ireland", "Other"),
            "city": per_subject("Leuven", "Perth", "York"),
            "country": per_subject("Belgium", "Canada", "Japan"),
            "education": per_subject(1, 2, 3, 4, 5),
            "created_at": per_subject(*(f"2015-03-{day} 09:{day}:00" for day in range(10, 29))),
            "cue": "c" + pl.Series(cue).cast(pl.String),
            "R1": response(0),
            "R2": response(0.02),
            "R3": response(0.05),
        }
    ).write_csv(path, quote_style="non_numeric" if quoted else "necessary")
