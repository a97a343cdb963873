import threading
from contextlib import contextmanager

import pytest

from wsddb.web import server as web
from wsddb.web.guard import Access


@pytest.fixture(scope="session")
def serving():
    """Serves a database on a free port of this machine, and gives the URL."""

    @contextmanager
    def serving(database, **access):
        server = web.make_server(web.create_app(database, Access(**access)))
        with web.listen("127.0.0.1", 0) as listening:
            url = web.url_of(listening)
            thread = threading.Thread(target=server.run, args=([listening],))
            thread.start()
            try:
                yield url
            finally:
                server.should_exit = True
                thread.join()

    return serving
