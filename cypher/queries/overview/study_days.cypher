// For one learner of a presentation, or each: how many of its resources and exercises they have used, and on which
// days since 1970. Runs may share material, so only what is from four weeks before its start to its end counts.
// :param {presentation: 'PY101/2026-spring', learner: null}
MATCH (run:Presentation {id: $presentation})
WITH run, COLLECT { MATCH (run)<-[:BELONGS_TO]-(item:Resource|Exercise) RETURN item } AS items,
     coalesce(run.starts.epochSeconds - 28 * 86400, 0) AS since, run.ends.epochSeconds + 86400 AS until
MATCH (run)<-[:REGISTERS_FOR]-(:Registration)<-[:HAS_REGISTRATION]-(learner:Learner)
WHERE $learner IS NULL OR learner.id = $learner
CALL (learner, items, since, until) {
  MATCH (learner)-[used:INTERACTED_WITH|ANSWERED]->(item WHERE item IN items)
  UNWIND used.times AS time
  WITH item, time WHERE time = 0 OR (time >= since AND coalesce(time < until, true))
  RETURN count(DISTINCT item) AS used, collect(DISTINCT time / 86400) AS days
}
RETURN learner.id AS learner, used, size(items) AS items, days ORDER BY learner
