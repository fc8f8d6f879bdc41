"""Stands in for a `sem-*` command: has the server run it, on this process's open files.

It imports only what is built into Python, since its start-up is most of a test's time.
"""

import _socket
import marshal
import posix
import sys


def is_open(descriptor):
    try:
        posix.fstat(descriptor)
    except OSError:
        return False
    return True


address, command, *arguments = sys.argv[1:]
descriptors = [number for number in map(int, posix.listdir("/dev/fd")) if is_open(number)]
request = (command, arguments, posix.getcwd(), posix.environ, posix.umask(0), descriptors)
packed = b"".join(number.to_bytes(4, sys.byteorder) for number in descriptors)

server = _socket.socket(_socket.AF_UNIX)
server.connect(address)
server.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, packed)])
server.sendall(marshal.dumps(request))
posix._exit(server.recv(1)[0])
