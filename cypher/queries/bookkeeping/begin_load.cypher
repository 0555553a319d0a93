// Record a load before its first write, with a hash of each of its files.
// :param {files: ['5e8f'], command: 'learngraph etl events.csv', summary: ''}
CREATE (:_Load {id: randomUUID(), files: $files, command: $command, summary: $summary, started: datetime()})
