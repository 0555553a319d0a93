// The longest chains of prerequisites, of up to six steps, behind what a learner used last.
// :param {learner: 's122'}
MATCH (:Learner {id: $learner})-[used:INTERACTED_WITH|ANSWERED]->()-[:CONTAINS]->(goal:KnowledgePoint)
WITH goal, max(used.last) AS last ORDER BY last DESC LIMIT 3
MATCH chain = (:KnowledgePoint)-[:PRECEDES*1..6]->(goal)
RETURN chain ORDER BY length(chain) DESC LIMIT 5
