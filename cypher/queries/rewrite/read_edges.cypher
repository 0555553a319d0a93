// The edges that name a presentation, or that have an event id which matches a regular expression.
// :param {pattern: '.*anon-.*'}
MATCH ({_learngraph: true})-[edge:BELONGS_TO|INTERACTED_WITH|ANSWERED]->()
WHERE edge.stated IS NOT NULL OR any(source IN edge.sources WHERE source =~ $pattern)
RETURN elementId(edge) AS element, edge.stated AS stated, edge.sources AS sources
