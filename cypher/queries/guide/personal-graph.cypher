// A learner's weakest and strongest knowledge points, and the prerequisites between them. It needs gcn.
// :param {learner: 's122'}
MATCH mastery = (learner:Learner {id: $learner})-[:MASTERS]->(point:KnowledgePoint)
RETURN mastery, [path = (point)-[:PRECEDES]->(later) WHERE (learner)-[:MASTERS]->(later) | path] AS prerequisites
