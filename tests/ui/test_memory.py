import platform
import subprocess
import sys

import pytest

# A thread fills the heap with arrays, and the last one outlives the rest.
_SCRIPT = """
import asyncio, types, psutil
from iresn.ui import memory

async def main():
    memory.prepare_memory()
    memory._COLLECTED_SECONDS = 0
    arrays = await asyncio.to_thread(lambda: [bytearray(50_000) for _ in range(2000)])
    del arrays[:-1]
    before = psutil.Process().memory_info().rss
    server = types.SimpleNamespace(sessions=[])
    memory.return_memory(types.SimpleNamespace(server_context=server))
    await asyncio.sleep(0.01)
    print(before - psutil.Process().memory_info().rss)

asyncio.run(main())
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc waits to be asked.")
def test_memory_that_a_session_freed_goes_back_to_the_system():
    assert int(subprocess.check_output([sys.executable, "-c", _SCRIPT])) > 80e6
