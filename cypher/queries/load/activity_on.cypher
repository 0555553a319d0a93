// Who has used or completed some items, and when; a time of 0 was not given. Replace each <placeholder>.
// :param {items: ['intro']}
MATCH (learner:Learner)-[used:`<relation>`|SCORED_ON]->(item:`<target>`)
WHERE item.id IN $items
UNWIND coalesce(used.times, [used.time.epochSeconds]) AS time
RETURN learner.id AS learner, item.id AS item, nullIf(time, 0) AS time
