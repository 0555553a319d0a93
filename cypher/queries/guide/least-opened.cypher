// The resources that fewest learners have opened.
MATCH (resource:Resource)
RETURN resource.name AS resource, COUNT { (resource)<-[:INTERACTED_WITH]-() } AS learners ORDER BY learners LIMIT 15
