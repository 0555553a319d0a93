// Delete some entries.
// :param {names: ['name']}
MATCH (entry:_Metadata) WHERE entry.id IN $names
DELETE entry
