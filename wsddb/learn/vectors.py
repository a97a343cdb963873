from wsddb.progress import Progress
from wsddb.storage import Store


def add_missing_vectors(store: Store, progress: Progress) -> None:
    pass
