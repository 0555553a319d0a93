// Some knowledge points and all that precedes them, however far back, each with what it directly rests on.
// With DISTINCT the search reaches a point once, however many paths and cycles lead to it.
// :param {goals: ['recursion']}
MATCH (goal:KnowledgePoint)
WHERE goal.id IN $goals
MATCH (goal)<-[:PRECEDES*0..]-(point:KnowledgePoint)
WITH DISTINCT point
RETURN point.id AS id, point.name AS title,
       [(earlier:KnowledgePoint)-[:PRECEDES]->(point) | earlier.id] AS earlier,
       [(point)-[:CONTAINS]->(part:KnowledgePoint) | part.id] AS parts,
       [(point)-[:SYNONYM_OF]-(synonym:KnowledgePoint) | synonym.id] AS synonyms
