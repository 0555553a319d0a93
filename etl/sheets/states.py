"""Columns in which a platform's own tables state that an item is hidden, or that a person is staff."""

import polars as pl

HIDDEN_VALUES = ["0", "0.0", "n", "no", "f", "false", "unpublished", "draft", "deleted", "hidden"]
VISIBLE_VALUES = ["1", "1.0", "y", "yes", "t", "true", "published", "active", "visible"]
STAFF_ROLE = (
    r"^(?:(?:non-?)?editing ?)?(?:teacher|instructor|tutor|ta|teaching assistant|designer|manager)(?:enrollment)?$"
)
STUDENT_ROLE = r"^(?:student|learner)(?:enrollment)?$"


def apply_visibility(rows: pl.DataFrame) -> pl.DataFrame:
    """Fill `hidden` from `visible`. Any other value, such as a date of publication, says nothing."""
    states = dict.fromkeys(HIDDEN_VALUES, True) | dict.fromkeys(VISIBLE_VALUES, False)
    is_hidden = pl.col("visible").str.to_lowercase().replace_strict(states, default=None, return_dtype=pl.Boolean)
    return rows.with_columns(pl.col("hidden").fill_null(is_hidden))


def extract_roles(enrolments: pl.DataFrame) -> pl.DataFrame:
    """Return the `staff` rows that `role` states. Someone with both kinds of role in a course is staff."""
    role = pl.col("role").str.to_lowercase()
    stated = enrolments.filter(role.str.contains(f"{STAFF_ROLE}|{STUDENT_ROLE}"))
    is_staff = role.str.contains(STAFF_ROLE)
    roles = stated.group_by("learner", "course", maintain_order=True).agg(
        staff=is_staff.any(), reason=role.sort_by(is_staff).last()
    )
    return roles.with_columns(reason="has the role " + pl.col("reason"), exported=True)
