import csv
import gzip
import json

import pytest

from skillgrow.errors import InputError
from skillgrow.records import Case
from skillgrow.scenarios.ascend_profile import timelines
from skillgrow.scenarios.ascend_profile.changes import changes
from skillgrow.scenarios.ascend_profile.headings import gaps
from skillgrow.scenarios.ascend_profile.ranks import ranks
from skillgrow.scenarios.ascend_profile.totals import totals
from tests.shared import DATA, needs_shared


def event(name, start, duration, cat="kernel", **more):
    return {"ph": "X", "cat": cat, "name": name, "ts": start, "dur": duration, **more}


def by_name(file, rules):
    return {row.name: (row.count, row.total_us) for row in totals([file], rules).by_name}


@pytest.mark.parametrize("chunk", [7, 1 << 16])
def test_a_pytorch_trace_gives_its_kernels_however_it_is_packed(tmp_path, rules, monkeypatch, chunk):
    monkeypatch.setattr(timelines, "_CHUNK", chunk)
    events = [
        event("aten::mm", 0, 99, "cpu_op", args={"id": 2**64 - 1}),
        event("gemm<float, 4>", 1, 2.5),
        event("gemm<float, 4>", 5, 3, "Kernel"),
        event("ncclDevKernel_AllReduce(void*)", 9, 40),
        event("Memcpy HtoD", 0, 7, "gpu_memcpy"),
    ]
    file = tmp_path / "worker.pt.trace.json.gz"
    file.write_bytes(gzip.compress(json.dumps({"traceEvents": events}).encode("utf-8-sig")))
    report = totals([tmp_path], rules)
    assert (report.compute_us, report.communication_us, report.by_name[1].count) == (5.5, 40, 2)


def test_a_bare_inf_is_borne_and_a_trace_that_is_cut_off_is_refused(write, rules):
    text = json.dumps({"traceEvents": [event("k", 0, 2, args={"warps": 0})]}).replace(
        '"warps": 0', '"warps": inf'
    )
    assert by_name(write("t.json", text), rules) == {"k": (1, 2)}
    with pytest.raises(InputError, match="cut off"):
        totals([write("t.json", text[:-9])], rules)


@pytest.mark.parametrize("ending", ["]", "", ",\n"])
def test_an_ascend_timeline_leaves_out_waits_and_may_name_its_processes_last(write, rules, ending):
    def task(name, kind, pid=8):
        return {"ph": "X", "name": name, "pid": pid, "ts": "17.5", "dur": 4, "args": {"Task Type": kind}}

    def process(pid, name):
        return {"ph": "M", "name": "process_name", "pid": pid, "args": {"name": name}}

    events = [
        task("Add", "AI_CORE"),
        task("wait", "EVENT_WAIT"),
        task("MEMCPY_ASYNC", "Other"),
        task("Free", "", 9),
    ]
    events += [process(8, "Ascend Hardware"), process(7, "HCCL"), task("Add", "AI_VECTOR_CORE")]
    events += [task("hcom_send__1_2", "", pid) for pid in (7, 8)]
    file = write("trace_view.json", json.dumps(events)[:-1] + ending)
    assert by_name(file.parent, rules) == {"Add": (2, 8), "hcom_send_": (1, 4)}


LISTINGS = {
    "nsys summary among other reports": """Processing [a.sqlite] with [cuda_api_sum.py]...
Time (%),Total Time (ns),Num Calls,Avg (ns),Name
99,7000,1,7000,cudaMalloc

Time (%),Total Time (ns),Instances,Max (ns),Name
100,4500,2,3000,"k<a, b>"

Time (%),Total Time (ns),Count,Max (ns),Operation
100,9,1,9,copy
""",
    "nsys summary with copies": """Time (%);Total Time (ms);Instances;Max (ms);Category;Operation
50;0,0045;2;0,003;CUDA_KERNEL;k<a, b>
50;1;1;1;MEMORY_OPER;[CUDA memset]
""",
    "nsys trace": """Start (ns),Duration (ns),CorrId,Name
1,1500,1,"k<a, b>"
2,77,2,[CUDA memcpy Host-to-Device]
3,3000,3,"k<a, b>"
""",
    "ncu": """==PROF== Connected
the program's own "output
"ID","Kernel Name","Metric Name","Metric Unit","Metric Value"
"0","k<a, b>","Duration","nsecond","1,500"
"0","k<a, b>","gpu__time_duration.sum","nsecond","1,500"
"1","k<a, b>","Grid Size","","8"
"1","k<a, b>","Duration","us","3,00"
""",
    "ncu raw": """"ID","Kernel Name","gpu__time_duration.sum"
"","","usecond"
"0","k<a, b>","1.50"
"1","k<a, b>","3"
""",
    "op_statistic": """OP Type,Core Type,Count,Total Time(us),Max Time(us)
"k<a, b>",AI_CORE,1,1.5,1.5
"k<a, b>",MIX_AIC,1,3,3
""",
}


@pytest.mark.parametrize("kind", LISTINGS)
def test_each_listing_gives_the_same_kernel(write, rules, kind):
    (row,) = totals([write("out.log", LISTINGS[kind]).parent], rules).by_name
    assert (row.name, row.count, row.total_us, row.max_us) == ("k<a, b>", 2, 4.5, 3)


def test_a_listing_without_times_says_how_to_get_them(write, rules):
    with pytest.raises(InputError, match='line 2: "soon" is not a time'):
        totals([write("a.csv", "Total Time (ns),Instances,Name\nsoon,1,k")], rules)
    with pytest.raises(InputError, match="--csv"):
        totals([write("a.log", "==PROF== Connected\n  Duration  us  3")], rules)


def test_ranks_come_from_traces_with_overlap_counted_once(tmp_path, write, rules):
    for name, rank, work in (("a", 5, 80), ("b", 4, 50)):
        events = [
            event("ProfilerStep#1", 0, 100, "user_annotation"),
            event("mm", 0, work),
            event("add", 10, 20),
        ]
        document = {"traceEvents": [*events, event("ncclKernel", 40, 55)], "distributedInfo": {"rank": rank}}
        write(f"{name}.json", json.dumps(document))
    report = ranks([tmp_path], rules)
    times = {row.rank: (row.computing_us, row.communication_us, row.free_us) for row in report.ranks}
    assert (times, report.slow_ranks) == ({4: (50, 45, 5), 5: (80, 15, 5)}, [5])
    assert ranks(sorted(tmp_path.glob("*.json")), rules).slow_ranks == [5]


def test_a_change_is_split_into_kernels_and_each_into_calls_and_speed(write, rules):
    header = "Type,Duration(us)\n"
    base = write("a.csv", header + "MatMul,100\nCast,10\nGelu,20\nMoeDistributeDispatchV2,5\n")
    head = write("b.csv", header + "MatMul,180\n" + "Cast,10\n" * 5 + "MoeDistributeDispatchV2,6\n")
    assert [
        (r.name, r.from_calls_us, r.from_speed_us, r.share) for r in changes(base, head, rules).changes
    ] == [
        ("MatMul", 0, 80, 0.8),
        ("Cast", 40, 0, 0.4),
        ("Gelu", -20, 0, -0.2),
        ("MoeDistributeDispatchV2", 0, 1, None),
    ]


def test_profiles_of_unequal_length_are_noticed_and_can_be_evened_out(write, rules):
    base, head = (write(f"{n}.csv", "Type,Duration(us)\n" + "A,1\nB,2\nC,3\n" * n) for n in (2, 3))
    assert changes(base, head, rules).findings[0].kind == "unequal_steps"
    assert changes(base, head, rules, steps=(2, 3)).findings == []


def test_a_renamed_duration_is_found_from_one_types_total(write, rules):
    file = write("k.csv", "Kind,Duration Wait,Spent\nAdd,1,7\nMul,6,900\n")
    expected = {"totals": [{"op_type": "Add", "total_us": 7}]}
    (gap,) = gaps(Case(id="a", files=[file], input={"analysis": "totals"}, expected=expected), rules)
    assert {field: found[0] for field, found in gap.guesses.items()} == {
        "op_type": "Kind",
        "duration": "Spent",
    }


@needs_shared
def test_published_profiles_give_the_expected_totals(rules):
    folder = DATA / "profiles"
    table = csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t")
    rows = [row for row in table if row["total_us"]]
    ours = {file: by_name(folder / file, rules) for file in {row["file"] for row in rows}}
    assert rows
    for row in rows:
        wanted = int(row["count"]), float(row["total_us"])
        assert ours[row["file"]][row["name"]] == pytest.approx(wanted, abs=0.001)
