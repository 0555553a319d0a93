// A presentation's stored pulse, if it was taken from the graph as it is now.
// :param {presentation: 'PY101/2026-spring', source: ''}
MATCH (pulse:_Pulse {id: $presentation, source: $source})
RETURN pulse.content AS content
