"""usage: ftp_server.py FOLDER PORT_FILE. Serves a folder on loopback, to the user "test"."""
import logging
import sys
from pathlib import Path

from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.servers import FTPServer

logging.basicConfig(level=logging.ERROR)
FTPHandler.authorizer = DummyAuthorizer()
FTPHandler.authorizer.add_user("test", "hunter2", sys.argv[1], perm="elradfmw")
server = FTPServer(("127.0.0.1", 0), FTPHandler)
Path(sys.argv[2]).write_text(f"{server.address[1]}\n")
server.serve_forever()
