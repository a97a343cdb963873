revision = "wsddb_0005"
down_revision = "wsddb_0004"


def upgrade() -> None:
    pass
