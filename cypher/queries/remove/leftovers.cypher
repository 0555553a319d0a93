// Delete the pulses of some presentations, and the regions, types and so on that nothing has any more.
// :param {presentations: ['PY101/2026-spring']}
CALL () { MATCH (pulse:_Pulse) WHERE pulse.id IN $presentations DELETE pulse }
MATCH (value:Gender|Region|Education|AgeBand|ActivityType|AssessmentType {_learngraph: true})
WHERE NOT EXISTS { (value)--() }
DELETE value
