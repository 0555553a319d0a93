// A presentation's stated start and end, in seconds since 1970. Both are null if there is no such presentation.
// :param {presentation: 'PY101/2026-spring'}
OPTIONAL MATCH (run:Presentation {id: $presentation})
RETURN run.starts.epochSeconds AS starts, run.ends.epochSeconds AS ends
