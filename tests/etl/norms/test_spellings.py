"""Spellings form groups, and targets can be dropped or split. See also `test_groups.py`."""

import pytest

LOAD = "load spellings --study s"
RAW = "subject,cue,response\n"
JUDGED = "subject,stimulus,target,judgment\n"
MESSY = RAW + "1,猫,犬と魚\n1,猫,犬\n2,猫,asdf\n3,猫,いぬ\n4,猫,魚\n"
AS_WRITTEN = {
    "猫犬と魚": (1, 4),
    "猫犬": (1, 4),
    "猫asdf": (1, 4),
    "猫いぬ": (1, 4),
    "猫魚": (1, 4),
}


@pytest.fixture
def study(lab, file):
    def add(text, options="", kind="recollection", name="answers.csv"):
        file(text, name)
        return lab(f"load {kind} {name} --study s --relation r {options}")

    def spell(rows, options="", fails=False, name="rules.csv"):
        file("variant,word\n" + rows, name)
        return lab(f"{LOAD} {name} {options}", fails=fails)

    def weights(view="recollections"):
        rows = lab.rows(f"SELECT stimulus || target, weight, out_of FROM {view}")
        return {pair: (weight, out_of) for pair, weight, out_of in rows}

    lab.add, lab.spell, lab.weights = add, spell, weights
    return lab


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        # One subject was given both spellings, and two others one each.
        (RAW + "1,犬,猫\n1,イヌ,猫\n2,犬,猫\n3,イヌ,\n", "", (2, 3)),
        (RAW + "1,犬,猫\n1,イヌ,猫\n2,犬,猫\n", "--out-of 10", (2, 10)),
        (RAW + "1,犬,猫\n2,イヌ,猫\n", "--out-of 10", (2, 20)),
        ("cue,response\n犬,猫\n犬,猫\nイヌ,猫\n", "--out-of 10", (3, 20)),
        ("cue,target,n,out_of\n犬,猫,8,10\nイヌ,猫,15,20\n", "", (23, 30)),
        ("cue,target,n,out_of\n犬,猫,8,10\nイヌ,骨,15,20\n", "", (8, 30)),
    ],
)
def test_stimuli_merge_with_the_right_out_of(study, text, options, expected):
    study.add(text, options)
    printed = study.spell("イヌ,犬\n")
    assert study.weights()["犬猫"] == expected
    assert study.rows("SELECT DISTINCT stimulus FROM recollections") == [("犬",)]
    assert "イヌ = 犬" in printed


def test_judged_stimuli_merge_and_a_judge_counts_once(study):
    study.add(JUDGED + "1,犬,猫,1\n1,イヌ,猫,0\n2,イヌ,ねこ,1\n", kind="relevancy")
    study.add("word1,word2,n\nイヌ,猫,2\n犬,猫,4\n", "--out-of 5 --append", "relevancy", "n.csv")
    study.spell("イヌ,犬\nねこ,猫\n")
    assert study.weights("relevancies") == {"犬猫": (0.5 + 1 + 3, 2 + 5)}


def test_a_word_with_its_own_spelling_is_counted_but_neither_gold_nor_judged(study):
    study.add(RAW + "1,犬,イヌ\n2,犬,イヌ\n1,犬,猫\n2,犬,猫\n")
    assert "never gold: 1" in study.spell("イヌ,犬\n")
    assert study.weights() == {"犬犬": (2, 2), "犬猫": (2, 2)}
    for _ in range(2):
        study("sheets relevancy --study s --to sheets.csv --subjects 1")
    for view in ("gold_standard", "sampled_pairs"):
        assert study.rows(f"SELECT stimulus, target FROM {view}") == [("犬", "猫")]


@pytest.mark.parametrize(
    "rules",
    [
        "asdf,(drop)\n犬と魚,犬 + 魚\nいぬ,犬\n",
        "ASDF,（削除）\n犬と魚,いぬ＋魚\nいぬ,犬\n",
        "asdf,junk\njunk,(Drop)\n犬と魚,犬 + いぬ + 魚 + junk\nいぬ,犬\n",
    ],
)
def test_targets_are_dropped_and_split_and_what_was_written_stays(study, rules):
    study.add(MESSY)
    written = study.rows("FROM responses")
    assert "Targets dropped: 1. Targets split: 1." in study.spell(rules)
    assert study.weights() == {"猫犬": (2, 4), "猫魚": (2, 4)}
    assert study.rows("FROM responses") == written
    assert {word for (word,) in study.rows("SELECT word FROM known_words")} == {*"猫犬魚", "いぬ"}
    study("drop spellings s")
    assert study.weights() == AS_WRITTEN


def test_a_split_count_goes_to_each_part_and_a_dropped_one_was_still_asked(study):
    study.add("cue,target,n\n猫,犬と魚,2\n猫,犬,3\n猫,asdf,1\n", "--out-of 9")
    study.add("cue,target,n\n猫,asdf,1\n", "--out-of 4 --append", name="more.csv")
    study.spell("asdf,(drop)\n犬と魚,犬 + 魚\n")
    assert study.weights() == {"猫犬": (5, 13), "猫魚": (2, 13)}


def test_a_plus_inside_a_word_does_not_split_it(study):
    study.add(RAW + "1,x,cpp\n2,x,a+b\n3,x,ab\n4,x,both\n")
    study.spell("cpp,C++\nab,a+b\nboth,C++ + a+b\n")
    assert study.weights() == {"xC++": (2, 4), "xa+b": (3, 4)}


def test_a_split_pair_leaves_the_judgments_and_the_design_and_its_parts_can_be_judged(study):
    study.add(MESSY + "5,猫,犬と魚\n")
    sheets = "sheets relevancy --study s --subjects 1 --once 0 --controls 0"
    study(f"{sheets} --to first.csv")
    study.add(JUDGED + "1,猫,犬と魚,1\n", kind="relevancy", name="judged.csv")
    printed = study.spell("犬と魚,犬 + 魚\n")
    assert "Judged pairs that no longer count" in printed and "Pairs of the design" in printed
    assert not study.weights("relevancies") and not study.rows("FROM sampled_pairs")
    study(f"{sheets} --to second.csv --append")
    assert study.rows("SELECT target FROM sampled_pairs ORDER BY 1") == [("犬",), ("魚",)]
    study("drop spellings s")
    assert study.weights("relevancies") == {"猫犬と魚": (1, 1)}


def test_a_control_that_is_another_spelling_of_a_recollected_pair_is_no_control(study):
    study.add(RAW + "1,犬,猫\n2,犬,猫\n")
    judged = "stimulus,target,n,stratum\nイヌ,猫,4,control\n犬,猫,4,repeated\n犬,イヌ,5,control\n"
    study.add(judged + "イヌ,空,0,control\n", "--out-of 5", "relevancy", "judged.csv")
    study.spell("犬,イヌ\n")
    assert study.rows("SELECT stimulus, target, stratum FROM sampled_pairs ORDER BY 2") == [
        ("イヌ", "猫", "repeated"),
        ("イヌ", "空", "control"),
    ]
    assert study.rows("SELECT relevancy, pairs FROM control_relevancy") == [(0, 1)]


def test_the_draw_and_the_reliability_do_not_depend_on_which_spelling_is_the_word(study):
    cues = ["a", "z", *"bcdefg"]
    study.add(
        "name,cue,response\n"
        + "".join(
            f"Dr {name},{cue},{'azmnopqrs'[(at * n + n // 2) % 9]}\n"
            for n, name in enumerate("ABCDEFG")
            for at, cue in enumerate(cues)
        )
    )
    results = []
    for number, rule in enumerate(("a,z\n", "z,a\n")):
        study.spell(rule, "--replace")
        study(f"sheets relevancy --study s --to {number}.csv --subjects 1 --once 5 --controls 5")
        pairs = study.rows("SELECT stimulus || target, stratum FROM sampled_pairs")
        agreement = study.rows("SELECT round(reliability, 9) FROM split_half_reliability")
        results.append((sorted((pair.replace("z", "a"), why) for pair, why in pairs), agreement))
        study("drop design s")
    assert results[0] == results[1]
    assert sum(why == "control" for _, why in results[0][0]) == 5


def test_rules_are_added_changed_and_ended_one_at_a_time(study):
    study.add(MESSY)
    study.spell("いぬ,犬\n", name="first.csv")
    assert "--append" in study.spell("asdf,(drop)\n", fails=True)
    study.spell("asdf,(drop)\n犬と魚,犬\n", "--append")
    assert study.weights() == {"猫犬": (2, 4), "猫魚": (1, 4)}
    assert "Reused" in study(f"{LOAD} first.csv")
    assert "Reused" in study(f"{LOAD} rules.csv --append")
    assert "no longer hold: 犬と魚 → 犬." in study.spell("犬と魚,犬 + 魚\n", "--append")
    assert "with いぬ in both columns" in study.spell("犬,いぬ\n", "--append", fails=True)
    study.spell("犬,いぬ\nいぬ,いぬ\n", "--append")
    assert study.weights() == {"猫いぬ": (2, 4), "猫魚": (2, 4)}

    study("export spelling_rules --study s --to all.csv")
    printed = study.spell("いぬ,犬\n", "--replace")
    assert all(rule in printed for rule in ("asdf → (drop)", "犬と魚 → 犬 + 魚", "犬 → いぬ"))
    study(f"{LOAD} all.csv --replace")
    assert study.weights() == {"猫いぬ": (2, 4), "猫魚": (2, 4)}


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("いぬ,犬\nasdf,\n", "line 3: the word is blank. To drop asdf, write (drop)"),
        ("犬と魚,犬\n犬と魚,魚\n", "To split it, write 犬 + 魚"),
        ("犬と魚,犬 +\n", "a word on each side"),
        ("犬と魚,犬 + (drop)\n", "a word on each side"),
        ("犬,犬 + 魚\n", "circle"),
        ("猫,(drop)\n", "only a stimulus"),
        ("鳥と虫,鳥 + 虫\n", "a judgment cannot be split"),
    ],
)
def test_a_rule_with_no_meaning_is_refused(study, rules, cause):
    study.add(MESSY)
    study.add(JUDGED + "1,猫,鳥と虫,1\n", kind="relevancy", name="judged.csv")
    assert cause in study.spell(rules, fails=True)
    assert study.weights() == AS_WRITTEN


def test_rules_that_miss_the_study_are_reported_and_hold_for_later_batches(study):
    study.add(MESSY)
    printed = study.spell("qwer,(drop)\nいぬ,犬\nasdf,drop\n")
    assert "models: qwer (line 2)." in printed and "new to the study: drop." in printed
    study.add(RAW + "9,猫,qwer\n", "--append", name="late.csv")
    assert "猫qwer" not in study.weights() and study.weights()["猫犬"] == (2, 5)


def test_a_dropped_target_stays_a_stimulus_and_leaves_other_studies_alone(study):
    study.add(RAW + "1,猫,犬\n1,犬,猫\n")
    study("load recollection answers.csv --study other --relation r")
    assert "still stimuli: 犬" in study.spell("犬,(drop)\n")
    pairs = study.rows("SELECT study, stimulus || target FROM recollections ORDER BY ALL")
    assert pairs == [("other", "犬猫"), ("other", "猫犬"), ("s", "犬猫")]


def test_candidates_come_from_stimuli_counts_and_judged_pairs(study):
    study.add("cue,target,n\n猫,イヌ,5\n猫,いぬ,2\n犬,骨,3\n", "--out-of 9")
    study.add(JUDGED + "1,犬,ほね,1\n", kind="relevancy", name="judged.csv")
    found = (
        "SELECT variant, word, variant_count, word_count, shared_stimuli FROM spelling_candidates"
    )
    assert sorted(study.rows(found)) == [
        ("いぬ", "イヌ", 2, 5, 1),
        ("ほね", "骨", 0, 3, 0),
        ("犬", "イヌ", 0, 5, 0),
    ]
    study("export spelling_candidates --to candidates.csv")
    study(f"{LOAD} candidates.csv")
    assert study.weights() == {"猫イヌ": (7, 9), "イヌ骨": (3, 9)}
    assert not study.rows(found)


def test_a_dropped_target_and_the_rules_stay_out_of_what_is_shared(study, tmp_path):
    study.add(RAW + "1,猫,myaddress\n2,猫,myaddress\n1,猫,犬\n2,猫,犬\n")
    study("sheets relevancy --study s --to sheets.csv --subjects 1")
    study.spell("myaddress,(drop)\n", name="myfile.csv")
    study("export --to out")
    study("export --to out/page.html")
    shared = "".join(each.read_text("utf-8") for each in (tmp_path / "out").iterdir())
    assert "犬" in shared and "myaddress" not in shared and "myfile" not in shared
