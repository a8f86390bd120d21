"""Choose a table's columns: those that the user named, or else those with the usual names."""

from collections.abc import Sequence

from twotruths.corpus.model import CorpusError
from twotruths.corpus.readers.tables.header import NoHeaderError
from twotruths.corpus.readers.tables.model import Table, column_key, listed

# Keyed by flag. A role's first name wins over the others, which must not compete.
USUAL_NAMES = {
    "text": "text story statement sentence message review utterance transcript response content",
    "label": "label is_lie class veracity deceptive lie ground_truth grd_truth truth_value",
    "author": "author_id author participant_id participant subject_id speaker writer user_id",
    "topic": "topic prompt",
    "triplet": "triplet_id triplet",
    "id": "story_id id stat_id",
}
_KEYS = {role: list(map(column_key, names.split())) for role, names in USUAL_NAMES.items()}


def offers(cells: Sequence[str], role: str, named: str | None) -> bool:
    """Say whether a row, taken as the header, has a column for this role."""
    wanted = [column_key(named)] if named else _KEYS[role]
    return any(column_key(cell) in wanted for cell in cells)


def choose(table: Table, role: str, named: str | None, taken: Sequence[str] = ()) -> str | None:
    """Return the table's own name for the column with this role, if it has one."""
    if named:
        table.require(named)
        return table.names[table.place(named) or 0]
    found = [name for name in table.names if column_key(name) in _KEYS[role] and name not in taken]
    found = [name for name in found if column_key(name) == _KEYS[role][0]] or found
    if len(found) > 1:
        raise CorpusError(
            f"{table.where(table.header_number)}: the {role} could be in any of {listed(found)}. "
            f"Choose with --{role} COLUMN, and rename any that share a name."
        )
    return found[0] if found else None


def missing_column(error: NoHeaderError, roles: dict[str, str | None]) -> CorpusError:
    """Return the error that says which of these roles has no column."""
    if not error.names:
        return error
    role, named = next(
        (item for item in roles.items() if not offers(error.names, *item)),
        next(iter(roles.items())),
    )
    cause = f"there is no column {named!r}" if named else f"no column is plainly the {role}"
    other = ", or give --unlabelled if there is none" if role == "label" else ""
    return CorpusError(
        f"{error.where}: {cause}. The columns are {listed(error.names)}. "
        f"Name it with --{role} COLUMN{other}. If these are not column names, add a header row."
    )
