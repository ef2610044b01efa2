"""usage: terminal.py COLUMNS COMMAND. Runs a shell command on a terminal of that width."""
import fcntl
import os
import pty
import struct
import sys
import termios

pid, master = pty.fork()
if not pid:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 50, int(sys.argv[1]), 0, 0))
    os.execvp("timeout", ["timeout", "--foreground", "60", "bash", "-c", sys.argv[2]])
try:
    while chunk := os.read(master, 4096):
        sys.stdout.buffer.write(chunk.replace(b"\r", b""))
except OSError:  # the command has closed its end
    pass
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
