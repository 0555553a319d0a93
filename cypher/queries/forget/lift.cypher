// Let loads take some ids again.
// :param {digests: ['9f86']}
MATCH (person:_Forgotten) WHERE person.id IN $digests
DELETE person
RETURN count(*) AS lifted
