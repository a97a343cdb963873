revision = "wsddb_0004"
down_revision = "wsddb_0003"


def upgrade() -> None:
    pass
