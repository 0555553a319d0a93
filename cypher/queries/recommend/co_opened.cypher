// What has been opened in a presentation by anyone who opened one of some resources: item CF's candidates.
// Grouping after each hop keeps the paths from multiplying.
// :param {resources: ['picturing-lists'], presentation: 'PY101/2026-spring'}
MATCH (opened:Resource)<-[:INTERACTED_WITH]-(peer:Learner)
WHERE opened.id IN $resources
WITH DISTINCT peer
MATCH (peer)-[:INTERACTED_WITH]->(resource:Resource)
WITH DISTINCT resource
WHERE EXISTS { (resource)-[:BELONGS_TO]->(:Presentation {id: $presentation}) }
RETURN collect(resource.id) AS resources
