// What a learner's matched learners have opened in a presentation, and how many of them did.
// :param {matched: ['s121', 's123'], presentation: 'PY101/2026-spring'}
MATCH (peer:Learner)-[:INTERACTED_WITH]->(resource:Resource)
WHERE peer.id IN $matched
WITH resource, count(*) AS peers
WHERE EXISTS { (resource)-[:BELONGS_TO]->(:Presentation {id: $presentation}) }
RETURN collect([resource.id, peers]) AS candidates
