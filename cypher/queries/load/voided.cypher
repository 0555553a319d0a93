// The ids of the statements that were withdrawn.
MATCH (statement:_Voided)
RETURN statement.id AS voided
