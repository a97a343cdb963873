from wsddb.progress import Progress
from wsddb.storage import Store


def refresh_clusters(store: Store, progress: Progress) -> None:
    pass
