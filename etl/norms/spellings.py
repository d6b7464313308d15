"""Loads a study's table of spellings. What subjects wrote stays as it is.

A study has one step for all its rules. When rules are added, the earlier ones are copied from the
warehouse into the new step, so their files are not needed again.
"""

from collections.abc import Iterator
from dataclasses import replace as changed
from pathlib import Path

import polars as pl

from kotokura.etl.norms import spelling_remarks
from kotokura.etl.norms.spelling_remarks import Uses
from kotokura.etl.norms.spelling_rules import (
    DROP,
    Effect,
    Rule,
    Rules,
    effect_of,
    read_rules,
    words_in,
)
from kotokura.etl.norms.studies import find_study, store_words
from kotokura.etl.reading import files
from kotokura.etl.running import rules as versions
from kotokura.etl.tables import roles
from kotokura.etl.tables.columns import Table
from kotokura.etl.tables.settings import TableSettings
from kotokura.warehouse import KotokuraError, Outcome, Source, Step, Warehouse, reuse
from kotokura.warehouse.advice import option
from kotokura.warehouse.steps import Input


def load_spellings(
    warehouse: Warehouse,
    path: Path,
    study: str,
    settings: TableSettings = TableSettings(),
    *,
    append: bool = False,
    replace: bool = False,
) -> Outcome:
    """`append` keeps the stored rules that the file does not change, and `replace` keeps none."""
    find_study(warehouse, study)
    path = files.one_file(path)
    table = Table(path, settings, roles.SPELLINGS)
    uses = Uses.of(warehouse, study)
    typed = read_rules(table, uses.all)
    stored = _stored_rules(warehouse, study)
    combined = (stored | typed) if append else typed
    rules = {key: rule for key, rule in combined.items() if not rule.is_undoing}
    effect = effect_of(rules, table)
    old_id = warehouse.find("spellings", study)
    sources = _sources(warehouse, old_id if append else None, files.source_of(path))
    inputs = (Input("study", study),)
    step = Step("spellings", study, sources, settings, inputs, versions.loading("spellings"))

    if old_id is not None:
        doubt = _doubt_about(warehouse, old_id, step)
        reused = Outcome(old_id, str(step), reused=True, doubt=doubt)
        if append or replace:
            if not _needs_storing(rules, stored, renew=replace and doubt is not None):
                return reused
        elif _is_in_force(typed, effect, stored, table):
            return reused
        else:
            raise KotokuraError(
                f"The study {study} has spellings already. Add {option(append=True)} to add the"
                f" rules of {path.name} to them, or {option(replace=True)} to keep only those of"
                f" {path.name}."
            )
    _refuse_meaningless(table, rules, effect, uses)

    def work(step_id: int) -> Iterator[str]:
        _store(warehouse, step_id, study, rules, effect)
        yield spelling_remarks.summary(effect)
        yield from table.notes
        yield from spelling_remarks.on_changes(stored, typed, rules)
        yield from spelling_remarks.on_words(rules, effect, uses)

    with warehouse.transaction():
        # The old step is dropped last, so that rankings stay if the spelling groups are the same.
        outcome = warehouse.store(step, work)
        dropped = warehouse.drop([] if old_id is None else [old_id])
        notes = (*outcome.notes, *spelling_remarks.on_pairs(warehouse, study))
    results = tuple(label for label in dropped if label != str(step))
    return changed(outcome, notes=notes, dropped=results)


def _doubt_about(warehouse: Warehouse, old_id: int, step: Step) -> str | None:
    """Why the stored step may differ from what `step` would store, even for the same file."""
    made_by = warehouse.value("SELECT versions FROM steps WHERE step_id = ?", [old_id])
    return None if reuse.rules_in(made_by) == step.rules else reuse.OLDER_RULES


def _stored_rules(warehouse: Warehouse, study: str) -> dict[str, Rule]:
    rows = warehouse.rows("SELECT variant, word FROM spelling_rules WHERE study = ?", [study])
    rules = [Rule(variant, words_in(cell)) for variant, cell in rows]
    return {rule.key: rule for rule in rules}


def _meanings(rules: Rules) -> dict[str, tuple[str, ...]]:
    return {key: rule.word_keys for key, rule in rules.items()}


def _needs_storing(rules: Rules, stored: Rules, *, renew: bool) -> bool:
    """With `append` or `replace`: whether any rule would be added, changed or removed.

    `renew` stores even the same rules again, because an older version of the loader stored them.
    """
    return renew or _meanings(rules) != _meanings(stored)


def _is_in_force(typed: Rules, effect: Effect, stored: Rules, table: Table) -> bool:
    """With neither option: whether the stored rules already do what the file asks for.

    If ねこ → 猫 and いぬ → 犬 are stored, that is true of a file with only ねこ → 猫.
    """
    return _adds_nothing(typed, stored) or effect == effect_of(stored, table)


def _adds_nothing(typed: Rules, stored: Rules) -> bool:
    """Whether every typed rule holds already. A word with no stored rule counts as itself."""
    meanings = _meanings(stored)
    return all(rule.word_keys == meanings.get(key, (key,)) for key, rule in typed.items())


def _sources(warehouse: Warehouse, earlier_step: int | None, new: Source) -> tuple[Source, ...]:
    """The files of the earlier step, if there is one, and then the new file."""
    rows = warehouse.rows(
        "SELECT source, digest, path FROM step_sources WHERE step_id = ? ORDER BY rowid",
        [earlier_step],
    )
    earlier = [Source(label, digest, Path(path)) for label, digest, path in rows]
    return (*(each for each in earlier if each.path != new.path), new)


def _refuse_meaningless(table: Table, rules: Rules, effect: Effect, uses: Uses) -> None:
    """Refuses a new rule that splits or drops a word to which that cannot apply."""
    words = uses.merged(effect)
    for key, rule in rules.items():
        if rule.is_merge or rule.line is None or key in words.recollected:
            continue
        if rule.words and key in words.shown:
            raise table.error(
                rule.line,
                f"{rule.variant} was only judged, and a judgment cannot be split. Write {DROP} to"
                " leave its pairs out",
            )
        if key in words.stimuli and key not in words.shown:
            raise table.error(
                rule.line,
                f"{rule.variant} is only a stimulus, and only a target can be dropped or split."
                " Delete the row",
            )


def _store(warehouse: Warehouse, step_id: int, study: str, rules: Rules, effect: Effect) -> None:
    def insert(table: str, columns: list[str], rows: list[tuple[str, str | None]]) -> None:
        frame = pl.DataFrame(rows, dict.fromkeys(columns, pl.String), orient="row")
        warehouse.insert(table, step_id, frame.with_columns(study=pl.lit(study)))

    typed = list(rules.values())
    edits: list[tuple[str, str | None]] = []
    for key, parts in effect.parts.items():
        if parts:
            edits += [(key, part) for part in parts]
        else:
            edits.append((key, None))  # A dropped target has one row, with no part.
    insert("spelling_rules", ["variant", "word"], [(rule.variant, rule.cell) for rule in typed])
    insert("spellings", ["variant_key", "word_key"], list(effect.words.items()))
    insert("target_edits", ["target_key", "part_key"], edits)
    words = [word for rule in typed for word in rule.words]
    words += [rule.variant for rule in typed if rule.is_merge]
    store_words(warehouse, step_id, study, pl.Series(words, dtype=pl.String))
