// When a resource closes. One that is deleted or hidden closed long ago, and so did one that only activity placed in a
// course if no learner has opened it: that activity was staff's.
MATCH (resource:Resource)
RETURN CASE
  WHEN resource.deleted OR coalesce(resource.hidden, resource:Resource AND (resource.logged OR (
    resource.listed IS NULL AND EXISTS { (resource)-[place:BELONGS_TO]->(:Presentation) WHERE place.stated <> 'nothing' }
  )) AND NOT EXISTS { (resource)<-[:INTERACTED_WITH]-() })
  THEN 1
  ELSE resource.closes.epochSeconds
END
