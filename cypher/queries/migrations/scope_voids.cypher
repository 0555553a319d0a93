// A void of format 1 applied to every source, so each prefix gets a copy of it.
// :param {prefixes: ['a:']}
MATCH (voided:_Voided)
WITH collect(voided.id) AS ids
UNWIND ids AS id
UNWIND $prefixes AS prefix
MERGE (:_Voided {id: prefix + id})
