// The knowledge points that each resource of a presentation contains, and all those that its exercises contain.
// :param {presentation: 'PY101/2026-spring'}
MATCH (run:Presentation {id: $presentation})
RETURN [(run)<-[:BELONGS_TO]-(resource:Resource)-[:CONTAINS]->(point:KnowledgePoint) | [resource.id, point.id]] AS taught,
       COLLECT {
         MATCH (run)<-[:BELONGS_TO]-(:Exercise)-[:CONTAINS]->(point:KnowledgePoint) RETURN DISTINCT point.id
       } AS tested
