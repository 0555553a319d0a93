// Every index that someone has made, with the constraint that it serves, if any.
SHOW INDEXES YIELD name, type, owningConstraint
WHERE type <> 'LOOKUP'
RETURN name, owningConstraint IS NOT NULL AS constraint
