// Blank the ids that format 1 derived for statements without one. They are unkeyed hashes of the learner's id.
MATCH (:Learner {_learngraph: true})-[activity:INTERACTED_WITH|ANSWERED]->()
WHERE any(id IN activity.sources WHERE id =~ '[0-9a-f]{16}-[0-9]+')
CALL (activity) {
  WITH [id IN activity.sources | CASE WHEN id =~ '[0-9a-f]{16}-[0-9]+' THEN '' ELSE id END] AS sources
  SET activity.sources = CASE WHEN any(id IN sources WHERE id <> '') THEN sources END
} IN TRANSACTIONS OF 10000 ROWS
