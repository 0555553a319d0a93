// How many of some ids are learners, and whether any learner's id has a prefix and a home page's suffix.
// :param {ids: ['7'], prefix: '', suffix: '~lms.example'}
RETURN COUNT { MATCH (learner:Learner) WHERE learner.id IN $ids } AS known_count,
       EXISTS { MATCH (learner:Learner) WHERE learner.id STARTS WITH $prefix AND learner.id ENDS WITH $suffix } AS has_suffixed_ids
