from contextlib import closing

import pytest
import sqlalchemy as sa

from lobby.server.db.database import Database, Unavailable
from lobby.server.db.faults import DatabaseFault
from tests.support.needs import until


@pytest.mark.e2e
def test_a_transaction_ended_while_its_node_stood_still_can_be_tried_again(postgres):
    def is_connected(backend):
        with database.read() as other:
            return other.scalar(sa.text(f"SELECT 1 FROM pg_stat_activity WHERE pid = {backend}"))

    with closing(Database(postgres.new_database())) as database:
        with pytest.raises(Unavailable), database.write() as connection:
            backend = connection.scalar(sa.func.pg_backend_pid().select())
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 1")
            until(lambda: not is_connected(backend), "PostgreSQL to end the transaction")
            connection.exec_driver_sql("SELECT 1")
        assert database.fault is DatabaseFault.UNREACHABLE

        with database.write() as connection:
            assert connection.exec_driver_sql("SELECT 1").scalar() == 1
        assert database.fault is None


def test_an_interrupt_during_a_statement_is_not_taken_for_a_lost_connection(tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    with closing(Database(tmp_path / "lobby.sqlite")) as database, database.read() as connection:
        sa.event.listen(database.engine, "do_execute", interrupt)
        with pytest.raises(KeyboardInterrupt):
            connection.execute(sa.select(sa.literal(1)))
