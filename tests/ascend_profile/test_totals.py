import csv
import sqlite3
from contextlib import closing

import pytest

from skillgrow.errors import InputError
from skillgrow.scenarios.ascend_profile import tables
from skillgrow.scenarios.ascend_profile import totals as module
from skillgrow.scenarios.ascend_profile.tables import MissingColumn
from skillgrow.scenarios.ascend_profile.totals import totals
from tests.shared import DATA, needs_shared

HEADER = "Name,Type,Accelerator Core,Duration(us),Block Dim\n"
KERNELS = HEADER + (
    "矩阵乘法,MatMul,AI_CORE,1200.5,24\n"
    "mm2,MatMul,AI_CORE,99.25,24\n"
    "cast,Cast,AI_CPU,30.125,1\n"
    "hcom_allReduce__1_0_1,hcom_allReduce_,HCCL,4000,0\n"
    "hcom_allReduce__1_1_1,hcom_allReduce_,HCCL,1000,0\n"
)
EXPECTED = [
    ("hcom_allReduce_", "HCCL", 2, 5000),
    ("MatMul", "AI_CORE", 2, 1299.75),
    ("Cast", "AI_CPU", 1, 30.125),
]


def figures(report):
    return [(row.op_type, row.core, row.count, row.total_us) for row in report.totals]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (KERNELS, "utf-8"),
        (KERNELS, "utf-8-sig"),
        (KERNELS, "gbk"),
        (KERNELS.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        (KERNELS.replace(",", ";").replace(".", ","), "utf-8"),
        (KERNELS.replace(",", ";").replace(".", ",").replace("1200", "1.200"), "utf-8"),
        (KERNELS.replace("1200.5", '"1,200.5"'), "utf-8"),
        ("Run of Tuesday\n\n" + KERNELS.replace("cast,", "\n,,,,\ncast,") + "Total,,,6329.875,\n", "utf-8"),
        (KERNELS.replace("cast,", HEADER + "cast,"), "utf-8"),
        (KERNELS.replace(HEADER, "OP NAME,op_type,task type,Task Duration [us],Block Num\n"), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_totals(write, rules, text, encoding):
    report = totals([write("a b/内核.csv", text, encoding)], rules)
    assert figures(report) == EXPECTED
    assert [row.name for row in report.by_name] == ["hcom_allReduce_", "矩阵乘法", "mm2", "cast"]


def test_the_tab_after_each_start_time_is_no_delimiter_when_a_row_is_cut_off(write, rules):
    text = "Type,Start Time(us),Duration(us),Block Dim\n" + "Add,17.5\t,2.5,8\n" * 3 + "Add,19.5\t,2.5"
    report = totals([write("k.csv", text)], rules)
    assert (report.compute_us, report.findings[-1].kind) == (10, "damaged_rows")


def test_communication_is_kept_out_of_the_shares_and_findings_have_evidence(write, rules):
    report = totals([write("k.csv", KERNELS)], rules)
    assert (report.compute_us, report.communication_us) == (1329.875, 5000)
    assert [finding.kind for finding in report.findings] == ["hot_spot", "ai_cpu"]
    assert report.findings[0].summary == "MatMul takes 97.7% of compute time."
    assert "operator mfu" in report.findings[0].suggestion
    assert all(finding.evidence and finding.suggestion for finding in report.findings)


def test_the_unit_in_a_heading_is_applied(write, rules):
    assert totals([write("k.csv", "Type,Duration(ms)\nAdd,1.5\n")], rules).compute_us == 1500


def test_a_row_that_lost_a_cell_is_reported(write, rules):
    report = totals([write("k.csv", KERNELS + "add,Add,AI_CORE,48\n")], rules)
    assert report.findings[-1].kind == "damaged_rows"
    assert report.findings[-1].evidence.endswith("row 7")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        (HEADER, "no kernel with a duration"),
        (KERNELS.replace("99.25", "slow"), 'row 3: "slow" under Duration'),
        (KERNELS.replace("99.25", "-1"), "row 3"),
        (KERNELS.replace("99.25", '"99,25"'), "decimal mark is ambiguous"),
        (KERNELS + 'x,"Add', "not a readable table"),
        ("\0\1\2\0\0\0\3\4", "not text"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(write, rules, text, message):
    with pytest.raises(InputError, match=message):
        totals([write("op_summary_1.csv", text)], rules)


def test_a_renamed_column_is_refused_with_the_headings(write, rules):
    with pytest.raises(MissingColumn, match=r"no column is known for duration.*Elapsed"):
        totals([write("k.csv", KERNELS.replace("Duration", "Elapsed"))], rules)


def test_totals_stay_exact_across_chunks_when_names_are_pooled(write, rules, monkeypatch):
    monkeypatch.setattr(tables, "_CHUNK_ROWS", 70)
    monkeypatch.setattr(module, "_MAX_NAMES", 20)
    rows = "".join(f"add{number},Add,AI_CORE,{number},1\n" for number in range(1, 301))
    report = totals([write("k.csv", HEADER + rows + "add,Add,AI_CORE,N/A,1\n")], rules)
    assert figures(report) == [("Add", "AI_CORE", 300, 45150)]
    assert len(report.by_name) <= 20
    assert "add300" in [row.name for row in report.by_name]


def test_each_profile_counts_once_whatever_forms_and_exports_it_has(tmp_path, write, rules):
    write("a_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv", KERNELS)
    write("a_ascend_pt/PROF_1/mindstudio_profiler_output/op_summary_20250101000000.csv", KERNELS)
    for name in ("slice_0_20250101000000", "slice_0_20250102000000", "slice_1_20250102000000"):
        write(f"PROF_2/mindstudio_profiler_output/op_summary_{name}.csv", KERNELS)
    assert totals([tmp_path], rules).totals[1].count == 3 * 2


def test_a_database_is_read_with_its_log_and_left_untouched(tmp_path, rules):
    with closing(sqlite3.connect(tmp_path / "ascend_pytorch_profiler_0.db")) as database:
        database.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value);
            INSERT INTO STRING_IDS VALUES (1, 'mm'), (2, 'MatMul'), (3, 'AI_CORE'), (4, 'hcom_send_');
            CREATE TABLE TASK (startNs, endNs, globalTaskId);
            INSERT INTO TASK VALUES (1784178002354487350, 1784178002354488851, 1), (0, 999, 2);
            CREATE TABLE COMPUTE_TASK_INFO (globalTaskId, name, opType, taskType);
            INSERT INTO COMPUTE_TASK_INFO VALUES (1, 1, 2, 3);
            CREATE TABLE COMMUNICATION_OP (opName, opType, startNs, endNs);
            INSERT INTO COMMUNICATION_OP VALUES (4, 4, 0, 1000);
        """)
        expected = [("MatMul", "AI_CORE", 1, 1.501), ("hcom_send_", "COMMUNICATION", 1, 1)]
        assert figures(totals([tmp_path], rules)) == expected
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert figures(totals([tmp_path], rules)) == expected
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_damaged_database_is_bad_input(write, rules):
    with pytest.raises(InputError, match="not a readable profiler database"):
        totals([write("msprof_1.db", "not a database at all")], rules)


@needs_shared
def test_every_expected_total_is_reproduced(rules):
    expected = {}
    with (DATA / "ascend/expected_op_totals.tsv").open() as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            total = row["op_type"], row["core"], int(row["count"]), float(row["total_us"])
            expected.setdefault(row["file"], set()).add(total)
    assert len(expected) == 15
    for file, rows in expected.items():
        assert set(figures(totals([DATA / "ascend" / file], rules))) == rows


@needs_shared
@pytest.mark.parametrize("rank", [0, 1])
def test_the_vendors_own_totals_agree(rules, rank):
    folder = DATA / f"ascend/pytorch/text/level1/rank{rank}_ascend_pt"
    ours = {(row.op_type, row.core): row for row in totals([folder], rules).totals if row.share is not None}
    with (folder / "ASCEND_PROFILER_OUTPUT/op_statistic.csv").open() as stream:
        theirs = {(row["OP Type"], row["Core Type"]): row for row in csv.DictReader(stream)}
    assert ours.keys() == theirs.keys()
    for key, row in theirs.items():
        assert ours[key].count == int(row["Count"])
        assert ours[key].total_us == pytest.approx(float(row["Total Time(us)"]), abs=0.0071)
