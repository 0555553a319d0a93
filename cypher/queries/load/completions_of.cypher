// The completions of some resources, as rows of the plain table.
// :param {items: ['intro']}
MATCH (learner:Learner)-[completion:SCORED_ON]->(resource:Resource)
WHERE resource.id IN $items
RETURN learner.id AS learner, resource.id AS resource, completion.state AS state, completion.finished AS finished,
       completion.time.epochSeconds AS time, completion.as_of.epochSeconds AS as_of
