// Whether a presentation has any chapter.
// :param {run: 'default-course'}
RETURN EXISTS { (:Presentation {id: $run})<-[:BELONGS_TO]-(:Chapter) } AS has_chapters
