// How the courses ended for the learners of each learning style. It needs plrec.
MATCH (style:LearningStyle)<-[:HAS_STYLE]-()-[:HAS_REGISTRATION]->()-[:HAS_TRANSCRIPT]->(transcript)
RETURN style.name AS style, transcript.result AS result, count(*) AS registrations ORDER BY style, registrations DESC
