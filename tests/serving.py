"""A real `learngraph serve`, on a free port."""

import re
import subprocess
from contextlib import contextmanager

import requests
from support import COMMAND, environment


class Client(requests.Session):
    def __init__(self, link, token):
        super().__init__()
        self.link, self.address, self.trust_env = link, link.partition("#")[0], False
        self.headers["Authorization"] = f"Bearer {token}"

    def request(self, method, url, **options):
        return super().request(method, self.address + url, timeout=120, **options)

    def json(self, url, **parameters):
        response = self.get(url, params=parameters)
        assert response.status_code == 200, response.text
        return response.json()


@contextmanager
def serving(graph, *options, token=""):
    command, variables = [*COMMAND, "serve", "--port=0", *options], environment(graph) | {"LEARNGRAPH_TOKEN": token}
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True) as service:
        try:
            link = re.search(r"http\S+", service.stdout.readline())[0]
            with Client(link, token or link.partition("#token=")[2]) as client:
                yield client
        finally:
            service.terminate()
