// The embedded neighbours of learners who came after training. A presentation stands in for its new registration.
// Replace the <placeholder>.
// :param {learners: ['s122'], labels: ['Resource', 'Exercise', 'Presentation']}
MATCH (learner:Learner)
WHERE learner.id IN $learners
CALL (learner) {
  MATCH (learner)-[edge:INTERACTED_WITH|ANSWERED|HAS_GENDER|LIVES_IN|HAS_EDUCATION|IN_AGE_BAND]->(node)
  RETURN node, coalesce(edge.clicks, edge.attempts) AS uses
  UNION ALL
  MATCH (learner)-[:HAS_REGISTRATION]->()-[:REGISTERS_FOR]->(node)
  RETURN node, null AS uses
}
WITH learner, node, uses WHERE node.`<property>` IS NOT NULL
RETURN learner.id AS learner, collect([[label IN labels(node) WHERE label IN $labels][0], node.id, uses]) AS neighbours
