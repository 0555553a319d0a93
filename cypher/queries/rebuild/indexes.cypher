// The statement that creates each index, except those that a constraint or a new store brings with it.
SHOW INDEXES YIELD createStatement, type, state, owningConstraint
WHERE type <> 'LOOKUP' AND state <> 'FAILED' AND owningConstraint IS NULL
RETURN createStatement
