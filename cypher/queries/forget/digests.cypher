// The tombstones: keyed hashes of the ids that were forgotten.
MATCH (person:_Forgotten)
RETURN collect(person.id) AS digests
