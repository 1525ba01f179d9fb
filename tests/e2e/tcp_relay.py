"""A loopback relay to one port, which can fall silent or hang up once a client says some bytes."""

import contextlib
import select
import socket
import socketserver
import threading


class _Link(socketserver.BaseRequestHandler):
    def handle(self):
        relay, client = self.server, self.request
        with socket.create_connection(("127.0.0.1", relay.target)) as server:
            mute = False
            while True:
                source = select.select([client, server], [], [])[0][0]
                if not (data := source.recv(1 << 16)):
                    return
                if source is client:
                    server.sendall(data)
                    if relay.trigger in data:
                        relay.triggered.set()
                        mute = True
                elif not mute:
                    client.sendall(data)
                elif relay.hang_up:
                    return


@contextlib.contextmanager
def relay_to(port, trigger, hang_up):
    """Yields the relay, with its `port` and the event `triggered`."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Link) as relay:
        relay.daemon_threads = True
        relay.target, relay.trigger, relay.hang_up = port, trigger, hang_up
        relay.port, relay.triggered = relay.server_address[1], threading.Event()
        threading.Thread(target=relay.serve_forever, args=[0.02]).start()
        try:
            yield relay
        finally:
            relay.shutdown()
