// Give each role of format 1 its origin. It counts as inferred if it says staff, `stated` does not have the person, and
// their id is a number under one of `prefixes`. Only the user could have stated any other.
// :param {stated: ['s122'], prefixes: [''], reason: ''}
MATCH (course:Course {_learngraph: true}) WHERE course.people IS NOT NULL AND course.role_origins IS NULL
WITH course, [person IN course.people WHERE NOT person IN $stated
  AND any(prefix IN $prefixes WHERE person STARTS WITH prefix AND substring(person, size(prefix)) =~ '[0-9]+')] AS inferred
SET course.role_origins = [index IN range(0, size(course.people) - 1) |
      CASE WHEN course.are_staff[index] AND course.people[index] IN inferred THEN 'inferred' ELSE 'user' END],
    course.role_times = [person IN course.people | 0],
    course.role_reasons = [is_staff IN course.are_staff | CASE WHEN is_staff THEN $reason ELSE '' END]
