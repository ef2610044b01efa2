"""usage: history.py FOLDER PORT_FILE [CERTIFICATE]. A mock History Server on loopback.

Each file of FOLDER is an application's log, and ID+ATTEMPT is an attempt's. Its API is under any
prefix. Each request goes into ./requests with its credentials. While the file ./trouble exists, its
first line says what goes wrong with the next download: see spoil(). A prefix of /login, /locked
or /to/PORT changes every answer. Under /bucket it is an S3 store whose one log is always cut.
"""
import io
import json
import re
import ssl
import sys
import time
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

FOLDER = Path(sys.argv[1])


def applications():
    apps = {}
    for path in sorted(FOLDER.iterdir(), reverse=True):
        app, _, attempt = path.name.removesuffix(".inprogress").partition("+")
        when = time.strftime("%Y-%m-%dT%H:%M:%S.000GMT", time.gmtime(path.stat().st_mtime))
        apps.setdefault(unquote(app), []).append({
            "endTime": when, "lastUpdated": when, "completed": path.suffix != ".inprogress",
            "file": path.name, **({"attemptId": attempt} if attempt else {})})
    return apps


def zipped(name, text):
    with zipfile.ZipFile(body := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo(name, time.gmtime()[:6]), text)
    return body.getvalue()


def next_trouble():
    lines = Path("trouble").read_text().split() if Path("trouble").exists() else []
    Path("trouble").write_text("\n".join(lines[1:]))
    return lines[0] if lines else ""


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            if value is not None:
                self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def spoil(self, trouble, name, text):
        whole = zipped(name, text)
        if trouble in ("cut", "stall"):
            self.answer(200, whole[:len(whole) // 2], Content_Length=len(whole))
            time.sleep(30 if trouble == "stall" else 0)
        elif trouble == "short":  # as from a proxy that gives no length
            self.answer(200, whole[:len(whole) // 2], Content_Length=None)
        elif trouble == "half":  # as Spark closes its zip when it cannot read on
            self.answer(200, zipped(name, text[:text.index(b"\n", len(text) // 2) + 1]))
        elif trouble == "login":
            self.answer(200, b"\n<!DOCTYPE html><form>password</form>")
        else:
            self.answer(int(trouble or 200), whole)

    def store(self):
        text = (FOLDER / "log").read_bytes()
        if "/log" not in self.path:
            return self.answer(200, f"""<ListBucketResult><IsTruncated>false</IsTruncated><Contents>
                <Key>log</Key><Size>{len(text)}</Size></Contents></ListBucketResult>""".encode())
        whole_lines = text[:text.index(b"\n", len(text) // 2) + 1]
        if self.command == "GET" and "Range" in self.headers:
            return self.answer(403)
        self.answer(200, whole_lines if self.command == "GET" else b"", Content_Length=len(text),
                    Last_Modified="Tue, 01 Dec 2026 08:00:00 GMT")

    def do_HEAD(self):
        self.store()

    def do_GET(self):
        given = " ".join(filter(None, map(self.headers.get, ("Authorization", "X-Token"))))
        with open("requests", "a") as log:
            print(self.server.server_port, self.path, given, file=log)
        prefix, _, rest = self.path.partition("/api/v1/applications")
        apps, words = applications(), [unquote(word) for word in rest.split("/")[1:]]
        if prefix.startswith("/bucket"):
            self.store()
        elif to := re.match(r"/to/(\d+)(.*)", self.path):
            self.answer(302, b"<html>moved", Location=f"http://127.0.0.1:{to[1]}{to[2]}")
        elif prefix == "/login":
            self.answer(200, b"<html><form>password</form>")
        elif prefix == "/locked" and not given:
            self.answer(401, WWW_Authenticate="Basic")
        elif prefix == "/other" or (words and words[0] not in apps):
            self.answer(404, b"<html>not found")
        elif words[-1:] == ["logs"]:
            name = next(a["file"] for a in apps[words[0]] if a.get("attemptId", "logs") == words[1])
            self.spoil(next_trouble(), name, (FOLDER / name).read_bytes())
        else:
            listed = [{"id": app, "attempts": attempts} for app, attempts in apps.items()
                      if words[:1] in ([], [app])]
            self.answer(200, json.dumps(listed[0] if words else listed).encode())


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
server.handle_error = lambda *_: None
if sys.argv[3:]:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(sys.argv[3])
    server.socket = tls.wrap_socket(server.socket, server_side=True)
Path(sys.argv[2]).write_text(f"{server.server_port}\n")
server.serve_forever()
