// Keep a presentation's pulse, as the bytes of a NumPy .npz file, unless the facts have changed since it was taken.
// :param {presentation: 'PY101/2026-spring', facts: '', source: '', content: null}
MATCH (graph:_Graph) WHERE coalesce(graph.facts, '') = $facts
MERGE (pulse:_Pulse {id: $presentation})
SET pulse.source = $source, pulse.content = $content
