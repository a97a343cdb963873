revision = "wsddb_0003"
down_revision = "wsddb_0002"


def upgrade() -> None:
    pass
