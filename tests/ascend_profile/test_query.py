import re
import sqlite3
from contextlib import closing

import pytest

from skillgrow.errors import InputError
from skillgrow.files.bundled import BUNDLED
from skillgrow.scenarios.ascend_profile.query import query
from tests.shared import DATA, needs_shared

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"


@pytest.fixture
def database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "msprof_1.db")) as connection:
        connection.executescript("CREATE TABLE TASK (id, raw); INSERT INTO TASK VALUES (1, x'ff'), (2, NULL)")
    return tmp_path / "msprof_1.db"


def test_a_question_is_answered_and_none_lists_the_tables(cli, database):
    assert cli("operator", "query", database.parent, "--json").json["rows"] == [["TASK", "id, raw"]]
    assert query(database, "SELECT * FROM TASK", 2, 5).model_dump(exclude={"database"}) == {
        "columns": ["id", "raw"],
        "rows": [[1, "ff"], [2, None]],
        "truncated": False,
    }


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM TASK",
        "CREATE TEMP TABLE t (a)",
        "ATTACH '{folder}/new.db' AS other",
        "VACUUM INTO '{folder}/new.db'",
        "PRAGMA journal_mode = WAL",
        "SELECT 1; DROP TABLE TASK",
        "SELECT zeroblob(1000000000)",
    ],
)
def test_anything_but_reading_is_refused_and_nothing_is_written(database, sql):
    before = database.read_bytes()
    with pytest.raises(InputError, match="Give one SELECT"):
        query(database, sql.format(folder=database.parent), 9, 5)
    assert (list(database.parent.iterdir()), database.read_bytes()) == ([database], before)


def test_an_endless_query_stops_at_the_limit_of_rows_or_of_time(database):
    answer = query(database, ENDLESS.format("i"), 3, 60)
    assert (answer.rows, answer.truncated) == ([[1], [2], [3]], True)
    with pytest.raises(InputError, match="was stopped after"):
        query(database, ENDLESS.format("count(*)"), 3, 0.05)


@needs_shared
def test_the_queries_that_the_skill_teaches_run_on_published_databases():
    guide = (BUNDLED / "skills/ascend-profile/references/querying.md").read_text()
    kernels = DATA / "ascend/operators/relu/raw/torch_b1"
    steps = DATA / "ascend/pytorch/db/level1/rank0_ascend_pt"
    examples = re.findall(r"```sql\n(.*?)```", guide, re.DOTALL)
    assert len(examples) >= 3
    for sql in examples:
        assert query(kernels if "STRING_IDS" in sql else steps, sql, 5, 30).rows, sql
