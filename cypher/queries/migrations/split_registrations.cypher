// Give some pairs a copy of the registration and transcript that they shared, with the scores of their presentation.
// :param {rows: [{presentation: 'K/a', learner: 'b/c', id: 'K%2Fa:b%2Fc'}]}
UNWIND $rows AS row
MATCH (learner:Learner {id: row.learner})-[has:HAS_REGISTRATION]->
      (shared:Registration {id: row.presentation + '/' + row.learner})-[registers:REGISTERS_FOR]->
      (run:Presentation {id: row.presentation}),
      (shared)-[:HAS_TRANSCRIPT]->(shared_transcript)
CREATE (learner)-[:HAS_REGISTRATION]->(registration:Registration)-[:REGISTERS_FOR]->(run),
       (registration)-[:HAS_TRANSCRIPT]->(transcript:Transcript)
SET registration = shared {.*, id: row.id, name: row.id}, transcript = shared_transcript {.*, id: row.id, name: row.id}
DELETE has, registers
WITH run, shared, shared_transcript, transcript
MATCH (shared_transcript)-[scored:SCORED_ON]->(assessment)-[:BELONGS_TO]->(run)
CREATE (transcript)-[copy:SCORED_ON]->(assessment)
SET copy = properties(scored)
WITH shared, scored, assessment WHERE NOT EXISTS { (shared)-[:REGISTERS_FOR]->()<-[:BELONGS_TO]-(assessment) }
DELETE scored
