// The resources and exercises that no catalogue lists, and on which only the given people have activity.
// :param {learners: ['s122']}
MATCH (learner:Learner)-[:INTERACTED_WITH|ANSWERED]->(item {_learngraph: true})
WHERE learner.id IN $learners AND NOT coalesce(item.listed, false)
WITH DISTINCT item
WHERE NOT EXISTS { (other:Learner)-[:INTERACTED_WITH|ANSWERED|SCORED_ON]->(item) WHERE NOT other.id IN $learners }
RETURN elementId(item) AS element, item.id AS id
