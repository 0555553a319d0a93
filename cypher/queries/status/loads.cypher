// Every load that changed the graph, the oldest first.
MATCH (load:_Load)
RETURN load.started.epochSeconds AS started, load.finished IS NOT NULL AS finished, load.command AS command,
       coalesce(load.summary, '') AS summary
ORDER BY load.started
