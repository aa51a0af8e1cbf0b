"""Git's own HTTP back end on loopback, behind a token."""

import base64
import contextlib
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextlib.contextmanager
def private_git_server(folder, token):
    """Serves the repositories in a folder, and yields its address."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            login = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic "))
            body = self.body()
            if not login.endswith(f":{token}".encode()):
                self.reply(401, b'WWW-Authenticate: Basic realm="git"\r\n\r\n')
                return
            path, _, query = self.path.partition("?")
            request = {
                "GIT_PROJECT_ROOT": str(folder),
                "GIT_HTTP_EXPORT_ALL": "1",
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "REQUEST_METHOD": self.command,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            }
            done = subprocess.run(
                ["git", "http-backend"], input=body, env=os.environ | request, capture_output=True
            )
            self.reply(200, done.stdout)

        def reply(self, status, message):
            length = len(message.partition(b"\r\n\r\n")[2])
            self.wfile.write(b"HTTP/1.1 %d -\r\nContent-Length: %d\r\n%s" % (status, length, message))

        def do_POST(self):
            self.do_GET()

        def body(self):
            if self.headers.get("Transfer-Encoding") != "chunked":
                return self.rfile.read(int(self.headers.get("Content-Length", 0)))
            data = b""
            while size := int(self.rfile.readline().strip() or self.rfile.readline(), 16):
                data += self.rfile.read(size)
            self.rfile.readline()
            return data

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
