"""A subject keeps one identity, and a batch gives way only to its own file or people."""

import hashlib
import shutil

import pytest

LOAD = "load recollection --study s --relation r"


def table(people, who="subject"):
    """`people` gives each subject's words, which answer the stimuli c0, c1 and so on."""
    rows = [
        f"{name},c{n},{word}\n" for name, words in people.items() for n, word in enumerate(words)
    ]
    return f"{who},cue,response\n" + "".join(rows)


def words(stem, count=10):
    return [f"{stem}{n}" for n in range(count)]


def counted(lab):
    """Everyone who counts, by their answer to the first stimulus."""
    found = lab.rows("SELECT target, weight FROM recollections WHERE stimulus = 'c0' ORDER BY 1")
    return " ".join(target for target, weight in found for _ in range(weight))


def test_a_second_wave_with_the_same_file_names_replaces_none_of_the_first(lab, file):
    for n in "123":
        file(table({f"S{n}": [f"first{n}", "x"]}), f"first/S{n}.csv")
    file(table({"S1": ["typo", "x"]}), "wave2/S1.csv")
    lab(f"{LOAD} first")
    lab(f"{LOAD} wave2/S1.csv --append")
    for n in "123":
        file(table({f"S{n}": [f"second{n}", "x"]}), f"wave2/S{n}.csv")
    assert "--append --replace" in lab(f"{LOAD} wave2 --append", fails=True)
    lab(f"{LOAD} wave2 --append --replace")
    assert counted(lab) == "first1 first2 first3 second1 second2 second3"


@pytest.mark.parametrize("who", ["name", "subject", "メールアドレス"])
@pytest.mark.parametrize("again", ["a.csv --append --replace", "other.csv --append"])
def test_an_exclusion_stays_with_its_person_when_the_file_grows(lab, file, who, again):
    a, b, c = (f"{name}@example.org" for name in "abc") if who != "name" else "ABC"
    file(table({b: ["b"], c: ["c"]}, who), "a.csv")
    lab(f"{LOAD} a.csv")
    [(stored,)] = lab.rows("SELECT subject FROM responses WHERE target = 'c'")
    lab(f"exclude {stored} --study s")
    file(table({a: ["a"], b: ["b"], c: ["c"]}, who), again.split()[0])
    lab(f"{LOAD} {again}")
    assert counted(lab) == "a b"
    assert lab.rows("SELECT count(*), max(subject) FILTER (is_excluded) FROM subjects") == [
        (3, stored)
    ]


@pytest.mark.parametrize("header", ["タイムスタンプ", "お名前", "Email", "学籍番号", "ID"])
def test_a_forms_subjects_do_not_depend_on_the_order_of_its_rows(lab, file, header):
    value = {"Email": "p{}@example.org", "ID": "{}"}.get(header, "person {}")
    rows = [f"{value.format(n)},w{n},x{n}\n" for n in range(1, 8)]
    file(f"{header},c0,c1\n" + "".join(rows[:6]), "a.csv")
    lab(f"{LOAD} --wide a.csv")
    subjects = "SELECT target, subject FROM responses WHERE target < 'w7' ORDER BY 1"
    before = lab.rows(subjects)
    lab(f"exclude {before[1][1]} --study s")
    file(f"{header},c0,c1\n" + "".join(reversed(rows)), "downloaded again.csv")
    lab(f"{LOAD} --wide 'downloaded again.csv' --append --replace")
    assert lab.rows(subjects) == before
    assert counted(lab) == "w1 w3 w4 w5 w6 w7"


def test_names_are_codes_that_only_this_warehouse_can_make(lab, file, tmp_path):
    file(table({"山田 太郎": ["a"], "Ann@Example.org": ["b"], "S03": ["c"]}))
    lab(f"{LOAD} data.csv")
    lab(f"{LOAD} data.csv --db other.duckdb")
    lab("exclude 山田太郎 ann@example.org --study s")
    assert counted(lab) == "c"
    lab("drop exclusion s/山田太郎")
    assert counted(lab) == "a c"
    assert not any(
        each.encode() in lab.path.read_bytes().lower() for each in ("山田", "example.org")
    )
    here, there = (
        set(lab(f"sql 'SELECT subject FROM subjects' --format csv --db {db}").split())
        for db in ("kotokura.duckdb", "other.duckdb")
    )
    assert here & there == {"subject", "S03"}
    assert not any(hashlib.sha256(b"ann@example.org").hexdigest()[:8] in each for each in here)
    assert "never exported" in lab("export study_secrets --to out", fails=True)


def test_codes_do_not_change_a_statistic(lab, file):
    people = {f"Person {chr(97 + n)}": [f"w{n * k % 5}" for k in range(1, 7)] for n in range(11)}
    found = set()
    for number, order in enumerate([people, dict(reversed(people.items()))] * 2):
        file(table(order))
        lab(f"load recollection data.csv --study s{number} --relation r")
        found |= {*lab.rows("SELECT round(reliability, 9) FROM split_half_reliability")}
    assert len(found) == 1 and found != {(None,)}


def test_an_exclusion_follows_the_answers_when_ids_are_only_row_numbers(lab, file):
    file(table({1: words("b"), 2: words("c")}))
    lab(f"{LOAD} data.csv")
    lab("exclude 2 --study s")
    file(table({1: words("a"), 2: words("b"), 3: words("c")}))
    lab(f"{LOAD} data.csv --append --replace")
    assert counted(lab) == "a0 b0"


def test_an_exclusion_that_cannot_be_followed_stops_the_load(lab, file):
    file("Timestamp,c0,c1\n1,a,x\n2,b,x\n3,c,x\n")
    lab(f"{LOAD} --wide data.csv")
    [(code,)] = lab.rows("SELECT subject FROM responses WHERE target = 'b'")
    lab(f"exclude {code} --study s")
    file("Timestamp,c0,c1\n3,c,x\n2,b,edited\n1,a,x\n")
    message = lab(f"{LOAD} --wide data.csv --append --replace", fails=True)
    assert counted(lab) == "a c"
    lab(message.split("`")[1].removeprefix("kotokura "))
    lab(f"{LOAD} --wide data.csv --append --replace")
    assert counted(lab) == "a b c"


def test_an_excluded_person_stays_so_in_a_later_list(lab, file):
    file(table({"Ann": ["a"], "Bob": ["b"]}), "first.csv")
    file("subject,cue,response\nBob,late,b\nAnn,late,a\n", "second.csv")
    lab(f"{LOAD} first.csv")
    lab("exclude Bob --study s")
    lab(f"{LOAD} second.csv --append")
    assert lab.rows("SELECT DISTINCT target FROM recollections") == [("a",)]


@pytest.mark.parametrize("options", ["--replace", "--append --replace"])
@pytest.mark.parametrize("name", ["results.csv", "new/results.csv"])
def test_other_people_under_the_same_ids_replace_nobody(lab, file, name, options):
    file(table({1: words("a"), 2: words("b")}), "results.csv")
    lab(f"{LOAD} results.csv")
    file(table({1: words("c"), 2: words("d")}), name)
    lab(f"{LOAD} {name} {options}", fails=True)
    assert ("Both count" in lab(f"{LOAD} {name} --new-subjects")) == (name == "results.csv")
    file(table({1: words("c"), 2: ["edited", *words("d")[1:]]}), name)
    lab(f"{LOAD} {name} --append --replace")
    assert counted(lab) == "a0 b0 c0 edited"


def test_all_data_may_come_again_joined_renumbered_or_split(lab, file):
    people = {n: words(stem) for n, stem in enumerate("abcd", 1)}
    file(table({1: people[1], 2: people[2]}), "a.csv")
    file(table({1: people[3], 2: people[4]}), "b.csv")
    lab(f"{LOAD} a.csv b.csv")
    lab("exclude 1 --batch b --study s")
    file(table(people), "all.csv")
    lab(f"{LOAD} all.csv --replace")
    assert (counted(lab), lab.rows("SELECT count(*) FROM batches")) == ("a0 b0 d0", [(1,)])
    for n, own in people.items():
        file(table({n: own}), f"split/{n}.csv")
    lab(f"{LOAD} split --replace")
    assert (counted(lab), lab.rows("SELECT count(*) FROM batches")) == ("a0 b0 d0", [(4,)])


def test_an_earlier_download_is_not_counted_beside_the_later(lab, file):
    people = {n: words(f"w{n}-") for n in range(1, 6)}
    file(table(people), "friday.csv")
    file(table({1: people[1], 2: people[2]}), "monday.csv")
    lab(f"{LOAD} friday.csv")
    for options in ("--append", "--append --replace", "--replace"):
        assert "3 of its 5 subjects" in lab(f"{LOAD} monday.csv {options}", fails=True)


def test_new_ids_in_the_same_file_are_a_correction(lab, file):
    file(table({1: words("a"), 2: words("b")}))
    lab(f"{LOAD} data.csv")
    file(table({"P1": words("a"), "P2": words("b")}))
    assert "changed copy" in lab(f"{LOAD} data.csv --append", fails=True)
    lab(f"{LOAD} data.csv --append --replace")
    assert lab.rows("SELECT subject FROM subjects ORDER BY 1") == [("P1",), ("P2",)]


def test_a_moved_file_is_still_the_same_file(lab, file, tmp_path):
    file(table({1: ["a"]}), "old/a.csv")
    lab(f"{LOAD} old")
    shutil.move(tmp_path / "old", tmp_path / "new")
    assert "Reused" in lab(f"{LOAD} new")
    file(table({1: ["b"]}), "new/a.csv")
    lab(f"{LOAD} new --append", fails=True)
    lab(f"{LOAD} new --append --replace")
    assert counted(lab) == "b"


def test_a_new_number_of_subjects_or_a_design_is_not_taken_for_the_same_input(lab, file):
    file(table({1: ["a"]}))
    lab(f"{LOAD} data.csv --out-of 5")
    lab(f"{LOAD} data.csv --out-of 8 --replace")
    assert lab.rows("SELECT out_of FROM recollections") == [(8,)]
    judged = "load relevancy judged.csv --study s --relation r --replace"
    plain = "subject,stimulus,target,judgment\nJ1,c0,b,0\n"
    for content in (plain, "subject,stimulus,target,judgment,stratum\nJ1,c0,b,0,control\n"):
        file(content, "judged.csv")
        lab(judged)
    file(plain, "judged.csv")
    assert "has a design" in lab(judged, fails=True)
    assert lab.rows("SELECT pairs FROM control_relevancy") == [(1,)]


def test_merged_waves_replace_each_of_them_or_none(lab, file):
    people = [words(stem) for stem in "abcdef"]
    file(table(dict(enumerate(people[:3]))), "w1.csv")
    file(table(dict(enumerate(people[3:]))), "w2.csv")
    lab(f"{LOAD} w1.csv w2.csv")
    lab("exclude 1 --study s --batch w2")
    file(table(dict(enumerate(people))), "all.csv")
    message = lab(f"{LOAD} all.csv --append", fails=True)
    assert "batch w1, w2" in message
    lab(f"{LOAD} all.csv --append --replace")
    assert counted(lab) == "a0 b0 c0 d0 f0"
    assert lab.rows("SELECT batch FROM batches") == [("all",)]


@pytest.mark.parametrize(
    "again", [("P1", "P2", "P3"), ("a@example.org", "b@example.org", "c@x.org")]
)
@pytest.mark.parametrize("first", [("S1", "S2", "S3"), ("Ann", "Bob", "Cyd")])
def test_the_same_answers_under_other_names_do_not_count_twice(lab, file, first, again):
    answers = [words(stem) for stem in "abc"]
    file(table(dict(zip(first, answers, strict=True))), "a.csv")
    file(table(dict(zip(again, answers, strict=True)) | {"P9": words("d")}), "b.csv")
    lab(f"{LOAD} a.csv")
    lab(f"exclude {first[1]} --study s")
    assert "count twice" in lab(f"{LOAD} b.csv --append", fails=True)
    lab(f"{LOAD} b.csv --append --replace")
    assert counted(lab) == "a0 c0 d0"


@pytest.mark.parametrize("options", ["--append", "--append --replace"])
@pytest.mark.parametrize("start", [1, 9])
def test_anonymous_downloads_that_overlap_neither_double_nor_lose_anyone(lab, file, start, options):
    header = f"Timestamp,{','.join(words('c'))}\n"
    rows = [f"{n},{','.join(words(f'w{n}-'))}\n" for n in range(20)]
    file(header + "".join(rows[:10]), "january.csv")
    file(header + "".join(rows[start : start + 10]), "february.csv")
    lab(f"{LOAD} --wide january.csv")
    assert "are missing" in lab(f"{LOAD} --wide february.csv {options}", fails=True)


def test_a_wave_that_gives_mostly_the_same_obvious_answers_replaces_nobody(lab, file):
    obvious = words("o", 9)
    for n in "123":
        file(table({f"S{n}": [f"first{n}", *obvious]}), f"first/S{n}.csv")
    file(table({"S1": ["typo", *obvious]}), "wave2/S1.csv")
    lab(f"{LOAD} first")
    lab(f"{LOAD} wave2 --new-subjects")
    for n in "123":
        file(table({f"S{n}": [f"second{n}", *obvious]}), f"wave2/S{n}.csv")
    for options in ("--replace", "--append --replace"):
        lab(f"{LOAD} wave2 {options}", fails=True)
    assert "add --replace --new-subjects" in lab(f"{LOAD} wave2 --append", fails=True)
    lab(f"{LOAD} wave2 --append --replace --new-subjects")
    assert counted(lab) == "first1 first2 first3 second1 second2 second3"


@pytest.mark.parametrize("names", [("S1", "S2", "S3", "S2"), ("Ann", "Carl", "Bob", "Karl")])
def test_an_exclusion_neither_moves_with_an_id_nor_lapses_with_a_name(lab, file, names):
    file(table(dict(zip(names, map(words, "abc"), strict=False))))
    lab(f"{LOAD} data.csv")
    lab(f"exclude {names[1]} --study s")
    if names[3] == "S2":
        file(table({"S1": words("a"), "S2": [*words("c", 9), "edited"]}))
    else:
        file(table({"Ann": words("a"), "Bob": words("c"), "Karl": [*words("b", 9), "edited"]}))
    assert "unclear which subject" in lab(f"{LOAD} data.csv --append --replace", fails=True)


def test_other_questions_saved_over_a_file_do_not_replace_it(lab, file):
    file(table({"Ann": words("a")}))
    lab(f"{LOAD} data.csv")
    file(table({"Ann": words("a")}).replace(",c", ",other").replace(",otherue", ",cue"))
    assert "10 of its answers are missing" in lab(f"{LOAD} data.csv --append --replace", fails=True)


def test_new_subjects_are_new_even_where_the_first_wave_has_moved(lab, file, tmp_path):
    for wave in ("first", "second"):
        file(table({"S1": ["a"]}), f"{wave}/S1.csv")
    lab(f"{LOAD} first")
    shutil.move(tmp_path / "first", tmp_path / "archive")
    lab(f"{LOAD} second --new-subjects")
    assert counted(lab) == "a a"


def test_it_says_where_an_excluded_person_still_counts(lab, file):
    file("First name,Last name,ふりがな,c0\nAnn,Lee,あん,a\nBob,Lee,ぼぶ,b\n")
    lab(f"{LOAD} --wide data.csv")
    assert lab.rows("SELECT DISTINCT stimulus FROM responses") == [("c0",)]
    lab("exclude 'Bob Lee' --study s")
    file("name,c0 - a\nBob Lee,1\n", "judged.csv")
    assert "but counts in judged" in lab("load relevancy judged.csv --study s --relation r")
