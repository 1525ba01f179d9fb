"""Stands between the program and a NameNode, and loses the reply to one call."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        proxy, doomed = self.server, False
        with socket.create_connection(("127.0.0.1", proxy.target)) as namenode:
            while True:
                source = select.select([self.request, namenode], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                if source is self.request:
                    doomed = doomed or (not proxy.lost and proxy.method in data)
                    namenode.sendall(data)
                elif doomed:
                    proxy.lost = True
                    proxy.then()
                    return
                else:
                    self.request.sendall(data)


@contextmanager
def losing_reply(target_port, method, then):
    """Yields the proxy's port. `then` runs once the NameNode has done the call."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Relay) as proxy:
        proxy.target, proxy.then, proxy.lost = target_port, then, False
        proxy.method = bytes([len(method)]) + method.encode()
        threading.Thread(target=proxy.serve_forever, args=(0.02,)).start()
        try:
            yield proxy.server_address[1]
        finally:
            proxy.shutdown()
        assert proxy.lost, f"{method} was never called"
