import pytest

from kotokura.etl.norms.exclusions import exclude
from kotokura.etl.norms.spellings import load_spellings
from kotokura.warehouse import KotokuraError, catalogue, export

FIRST = "subject,cue,response\n1,猫,犬\n2,猫,魚\n"
SECOND = "subject,cue,response\n1,猫,犬\n2,猫,\n3,海,青\n"


def test_batches_add_up_and_their_subjects_differ(load):
    load(FIRST, "a/data.csv")
    with pytest.raises(KotokuraError, match="Add --append"):
        load(SECOND, "b/data.csv")
    assert load(SECOND, "b/data.csv", append=True) == {
        "猫犬": (2, 4),
        "猫魚": (1, 4),
        "海青": (1, 1),
    }


@pytest.mark.parametrize("kind", ["recolection", "Relevancy", "spellings", ""])
def test_an_unknown_kind_is_refused_before_anything_is_stored(load, warehouse, kind):
    with pytest.raises(KotokuraError) as refused:
        load("subject,cue,response,judgment\n1,猫,犬,1\n", kind=kind)
    assert str(refused.value) == f"There is no kind {kind}. Choose from: recollection, relevancy."
    assert warehouse.rows("FROM steps") == []


def test_the_same_answers_never_count_twice(load):
    once = load(FIRST)
    assert load(FIRST, append=True) == once
    assert (
        load(
            "被験者\t刺激語\t反応語\n2\t猫\t魚\n1\t猫\t犬\n".encode("cp932"),
            "copy.txt",
            append=True,
        )
        == once
    )


@pytest.mark.parametrize("name", ["monday.csv", "elsewhere/tuesday.csv"])
def test_a_form_downloaded_again_is_a_correction_that_keeps_exclusions(load, warehouse, name):
    rows = "ID,猫\n" + "".join(f"{n},犬\n" for n in range(12))
    load(rows, "monday.csv", wide=True)
    load("ID,猫\n1,魚\n", "other.csv", append=True)
    exclude(warehouse, "s", ["5"])
    again = rows.replace("0,犬", "0,いぬ", 1) + "12,魚\n"
    with pytest.raises(KotokuraError, match="would count twice"):
        load(again, name, append=True)
    assert load(again, name, append=True, replace=True) == {
        "猫犬": (10, 13),
        "猫いぬ": (1, 13),
        "猫魚": (2, 13),
    }


def test_a_correction_that_corrects_nothing_is_refused(load):
    load(FIRST, "a.csv")
    with pytest.raises(KotokuraError, match="Nothing shows that these files correct"):
        load(SECOND, "b.csv", append=True, replace=True)
    with pytest.raises(KotokuraError, match="Nothing shows that these files correct"):
        load(SECOND, "elsewhere/a.csv", append=True, replace=True)


def test_two_unnamed_judges_who_agree_are_not_silently_one(load):
    sheet = "刺激語,反応語,判定\n猫,犬,1\n"
    load(sheet, "first.csv", "relevancy")
    with pytest.raises(KotokuraError, match="--new-subjects"):
        load(sheet, "second.csv", "relevancy", append=True)
    for _ in range(2):
        assert load(sheet, "second.csv", "relevancy", new_subjects=True) == {"猫犬": (2, 2)}


def test_one_corrected_file_replaces_only_its_batch(load):
    load(FIRST, "a.csv")
    load(SECOND, "b.csv", append=True)
    corrected = load(FIRST.replace("魚", "犬"), "a.csv", append=True, replace=True)
    assert corrected == {"猫犬": (3, 4), "海青": (1, 1)}


def test_replacing_loses_no_other_relation(load):
    load("relation,cue,target,n\nr,a,b,1\nq,a,c,1\n", "both.csv", relation=None, out_of=2)
    with pytest.raises(KotokuraError, match="would also lose its q"):
        load("cue,target,n\na,b,2\n", "both.csv", replace=True, out_of=2)
    assert set(load(FIRST, "other.csv", relation="p")) == {"ab", "ac", "猫犬", "猫魚"}


def test_an_excluded_subject_is_kept_and_can_count_again(load, warehouse):
    load(FIRST, "a.csv")
    everyone = load(SECOND, "b.csv", append=True)
    with pytest.raises(KotokuraError, match="--batch"):
        exclude(warehouse, "s", ["1"])
    exclude(warehouse, "s", ["1"], ["b"], "asleep")
    assert load(FIRST, "a.csv")["猫犬"] == (1, 3)
    assert warehouse.rows(
        "SELECT batch, subject, answers, reason FROM subjects WHERE is_excluded"
    ) == [("b", "1", 1, "asleep")]
    warehouse.drop(catalogue.steps_named(warehouse, "exclusion", "s/1"))
    assert load(FIRST, "a.csv") == everyone


def test_a_stated_number_of_subjects_shrinks_by_those_excluded(load, warehouse):
    assert load(FIRST, out_of=10)["猫犬"] == (1, 10)
    exclude(warehouse, "s", ["2"])
    assert load(FIRST, out_of=10) == {"猫犬": (1, 9)}


def test_a_subject_who_answered_nothing_at_all_was_not_there(load):
    form = "ID," + ",".join("abcdefghij") + "\n1,x\n2\n"
    assert load(form, wide=True) == {"ax": (1, 1)}
    assert "Not counted: 1 subject with" in load.notes


def test_suggested_spellings_merge_without_losing_what_was_written(load, warehouse, tmp_path):
    answers = "subject,cue,response\n1,猫,犬\n2,猫,犬、いぬ\n3,猫,イヌ\n"
    load(answers)
    assert warehouse.rows("SELECT variant, word FROM spelling_candidates ORDER BY 1") == [
        ("いぬ", "犬"),
        ("イヌ", "犬"),
    ]
    export.export_files(warehouse, ["spelling_candidates"], tmp_path / "spellings.csv")
    load_spellings(warehouse, tmp_path / "spellings.csv", "s")
    assert load(answers) == {"猫犬": (3, 3)}
    assert warehouse.value("SELECT count(DISTINCT target) FROM responses") == 3


def test_chains_of_spellings_are_followed_and_circles_refused(load, warehouse, file):
    load(FIRST)
    with pytest.raises(KotokuraError, match="circle"):
        load_spellings(warehouse, file("variant,word\na,b\nb,c\nc,b\n", "s.csv"), "s")
    load_spellings(warehouse, file("variant,word\n魚,犬\n犬,動物\n", "s.csv"), "s")
    assert load(FIRST) == {"猫動物": (2, 2)}
