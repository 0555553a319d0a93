// The clicks of each of some learners on each of some activity types.
// :param {learners: ['s122'], types: ['video']}
UNWIND range(0, size($learners) - 1) AS row
MATCH (:Learner {id: $learners[row]})-[opened:INTERACTED_WITH]->()-[:HAS_TYPE]->(kind WHERE kind.id IN $types)
RETURN row, kind.id AS type, sum(opened.clicks) AS clicks
