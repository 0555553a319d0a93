// The values that loads have recorded for later loads.
MATCH (entry:_Metadata)
RETURN entry.id AS name, entry.value AS value
