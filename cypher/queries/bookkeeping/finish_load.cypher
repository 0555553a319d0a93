// Record that some files are wholly loaded. That finishes every load that read no others, earlier tries among them.
// :param {files: ['5e8f']}
MATCH (load:_Load)
WHERE load.finished IS NULL AND all(file IN load.files WHERE file IN $files)
SET load.finished = datetime()
