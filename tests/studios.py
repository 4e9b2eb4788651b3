"""The real `caid studio`, on loopback."""

import contextlib
import http.client
import json
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from helpers import CAID, HUNG_SECONDS

SMALL = """# My notes.
agents = ["greedy"]
games = 200
record = 0
baseline = "Printed"

[rules]
opinion = true
super_joker = true

[variants.Printed]

[variants.Mine]  # the one to keep
"""


class Served:
    def __init__(self, folder, *flags):
        self.file = Path(folder, "studio.toml")
        words = [*CAID, "studio", "--no-browser", "--workers", "1", *flags]
        self.process = subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()
        self.host, self.token = urlsplit(self.address).netloc, self.address.partition("token=")[2]

    def request(self, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.host, timeout=HUNG_SECONDS)
        with contextlib.closing(connection):
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def ask(self, what, /, **body):
        return json.loads(self.request(f"/{self.token}/{what}", json.dumps(body))[1])

    def edit(self, what, /, **body):
        return self.ask(what, state=self.ask("status")["state"], **body)

    def deal(self, **body):
        return self.edit("deal", leaving=self.ask("table").get("position", ""), **body)

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
