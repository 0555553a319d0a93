"""The tests start Java about fifty times. With an archive of the classes that it loads, each start is a third shorter."""

import os
import subprocess
from contextlib import contextmanager

import pytest

from learngraph.cypher.embedded.java import FOR_SHORT_WORK, VERSION, java_command

# The jars are pinned by hash, and checking their bytecode again is a sixth of each start. Collecting garbage while they
# load is another tenth.
OPTIONS = (
    "+UnlockDiagnosticVMOptions",
    "-BytecodeVerificationRemote",
    "+UseParallelGC",
    "MetaspaceSize=400m",
    "NewSize=400m",
)


def java_options(archive):
    """Java does without the archive until it is there, and for another release of Neo4j."""
    return " -XX:".join([f"-Xlog:disable {FOR_SHORT_WORK}", *OPTIONS, f"SharedArchiveFile={archive}"])


@contextmanager
def recording(folder, archive):
    """Notes the classes of the processes that the block starts, and archives them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAVA_TOOL_OPTIONS", f"{os.environ['JAVA_TOOL_OPTIONS']} -XX:DumpLoadedClassList={folder}/%p.list")
        yield
    lines = (line for file in folder.glob("*.list") for line in file.read_text().splitlines())
    (folder / "all").write_text(
        "\n".join(dict.fromkeys(line.split()[0] for line in lines if line[0] not in "#@")) + "\n"
    )
    options = java_options(folder / "draft").split()
    command = java_command(VERSION, "-Xshare:dump", "-Xmx1g", f"-XX:SharedClassListFile={folder}/all", *options)
    subprocess.run(command, check=True, capture_output=True)
    (folder / "draft").rename(archive)
