import json
import sqlite3
from contextlib import closing

import pytest

from skillgrow.errors import InputError
from skillgrow.scenarios.ascend_profile.ranks import ranks
from tests.shared import DATA, needs_shared

TIMES = "Computing,Communication(Not Overlapped),Free,Bubble\n"
HEALTHY, WAITING = (600, 250, 50, 0), (600, 450, 50, 0)
SLOW_HOST, SLOW_CHIP = (600, 250, 250, 0), (800, 250, 50, 0)


@pytest.fixture
def cluster(write):
    def cluster(times, stages=()):
        rows = [f"1,rank,{rank},{','.join(map(str, row))}\n" for rank, row in enumerate(times)]
        rows += [f'1,stage,"{stage}",1,1,1,0\n' for stage in stages]
        return write("cluster_step_trace_time.csv", "Step,Type,Index," + TIMES + "".join(rows)).parent

    return cluster


def causes(report):
    return {row.rank: row.cause for row in report.ranks if row.cause}


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ([HEALTHY] * 4, {}),
        ([WAITING, SLOW_HOST, WAITING, WAITING], {1: "host"}),
        ([WAITING, WAITING, WAITING, SLOW_CHIP], {3: "compute"}),
        ([SLOW_HOST, WAITING], {0: "host"}),
        ([HEALTHY, HEALTHY, WAITING, HEALTHY], {2: "communication"}),
        ([HEALTHY, WAITING], {}),
        ([SLOW_HOST] * 4, {}),
        ([SLOW_CHIP, WAITING, SLOW_CHIP, SLOW_CHIP], {0: "compute", 2: "compute", 3: "compute"}),
        ([WAITING] + [SLOW_HOST] * 4, dict.fromkeys(range(1, 5), "host")),
    ],
)
def test_the_straggler_is_named_and_not_those_that_wait_for_it(cluster, rules, times, expected):
    assert causes(ranks([cluster(times)], rules)) == expected


def test_ranks_are_compared_only_within_their_stage(cluster, rules):
    times = [WAITING] * 2 + [SLOW_CHIP] * 2
    assert causes(ranks([cluster(times, [(0, 1), (2, 3)])], rules)) == {}
    assert causes(ranks([cluster(times)], rules, stage_count=2)) == {}
    assert causes(ranks([cluster(times)], rules)) == {2: "compute", 3: "compute"}
    with pytest.raises(InputError, match="4 ranks do not divide into 3 stages"):
        ranks([cluster(times)], rules, stage_count=3)


def test_a_pipeline_without_recorded_stages_is_split_by_its_bubble_and_flagged(cluster, rules):
    report = ranks([cluster([HEALTHY] * 2 + [(800, 300, 50, 100)] * 2)], rules)
    assert (report.stages, report.slow_ranks) == ([[0, 1], [2, 3]], [])
    assert report.findings[-1].kind == "unknown_stages"


def test_a_whole_slow_node_is_found_even_when_it_is_half_the_job(cluster, rules):
    report = ranks([cluster([WAITING] * 8 + [SLOW_HOST] * 8)], rules)
    assert (report.slow_nodes, report.slow_ranks) == ([1], list(range(8, 16)))


@pytest.mark.parametrize(("kernels", "words"), [(2, "the work is even"), (3, "the work is uneven")])
def test_the_ranks_own_profiles_tell_more_work_from_slower_work(tmp_path, write, rules, kernels, words):
    for folder, rank, times, count in (("b", 4, WAITING, 2), ("a", 5, SLOW_CHIP, kernels)):
        write(f"{folder}_ascend_pt/profiler_info_{rank}.json", "{}")
        output = f"{folder}_ascend_pt/ASCEND_PROFILER_OUTPUT"
        write(f"{output}/step_trace_time.csv", f"Step,{TIMES},{','.join(map(str, times))}\n")
        write(f"{output}/kernel_details.csv", "Type,Duration(us)\n" + "Add,5\n" * count)
    report = ranks([tmp_path], rules)
    assert report.slow_ranks == [5]
    assert report.findings[0].evidence.endswith(words)


def test_stages_are_read_from_the_jobs_arguments(tmp_path, write, rules):
    arguments = json.dumps({"distributed_args": {"pipeline_model_parallel_size": 2, "world_size": 8}})
    for rank, times in ((0, WAITING), (4, SLOW_CHIP)):
        write(f"rank{rank}/profiler_metadata.json", arguments)
        write(f"rank{rank}/step_trace_time.csv", TIMES + ",".join(map(str, times)))
    assert ranks([tmp_path], rules).stages == [[0], [4]]


def test_a_cluster_database_gives_ranks_stages_and_links(tmp_path, rules):
    with closing(sqlite3.connect(tmp_path / "cluster_analysis.db")) as database:
        database.executescript("""
            CREATE TABLE ClusterStepTraceTime
                (step, type, "index", computing, communication_not_overlapped, free);
            INSERT INTO ClusterStepTraceTime VALUES ('1', 'rank', '0', 600, 450, 50),
                ('1', 'rank', '1', 600, 250, 250), ('1', 'stage', '(0, 1)', 600, 450, 250);
            CREATE TABLE ClusterCommunicationMatrix
                (hccl_op_name, src_rank, dst_rank, transport_type, transit_size, transit_time);
            INSERT INTO ClusterCommunicationMatrix VALUES ('allreduce-total', '0', '1', 'HCCS', 50, 40);
        """)
    report = ranks([tmp_path], rules)
    assert (causes(report), report.slow_links) == ({1: "host"}, ["0-1"])


def test_a_slow_link_is_judged_against_its_own_transport_on_large_transfers(cluster, write, rules):
    def link(transport, megabytes, milliseconds):
        return {"Transport Type": transport, "Transit Size(MB)": megabytes, "Transit Time(ms)": milliseconds}

    links = {f"0-{rank}": link("HCCS", 100, time) for rank, time in ((1, 5), (2, 5.2), (3, 11), (4, 5))}
    links |= {"0-8": link("RDMA", 100, 12), "0-9": link("RDMA", 0.001, 1), "0-0": link("LOCAL", 9, 9)}
    write("cluster_communication_matrix.json", json.dumps({"(0, 1)": {"step1": {"allreduce@7": links}}}))
    assert ranks([cluster([HEALTHY] * 2)], rules).slow_links == ["0-3"]


def test_two_runs_in_one_folder_are_refused(tmp_path, write, rules):
    for run in "ab":
        write(f"{run}/rank0/step_trace_time.csv", TIMES + "1,1,1,0")
    with pytest.raises(InputError, match="rank 0 is also in"):
        ranks([tmp_path], rules)


@needs_shared
def test_the_sixteen_rank_set_is_bound_by_its_hosts_and_has_no_slow_rank(rules):
    report = ranks([DATA / "ascend/older-2023/cluster_analysis_output"], rules)
    assert report.stages == [list(range(8)), list(range(8, 16))]
    assert (report.slow_ranks, report.slow_links) == ([], [])
    assert [finding.kind for finding in report.findings].count("stage_idle") == 2


@needs_shared
@pytest.mark.parametrize("export", ["text", "db"])
def test_text_and_database_exports_are_both_read(rules, export):
    report = ranks([DATA / "ascend/pytorch" / export / "level1"], rules)
    assert (len(report.ranks), len(report.links), report.slow_ranks) == (2, 14, [])


@pytest.mark.parametrize(
    ("odd_steps", "expected"),
    [
        ({7: [WAITING, SLOW_HOST, WAITING]}, {1: ("host", ("7",))}),
        ({2: [WAITING, WAITING, SLOW_CHIP], 9: [WAITING, WAITING, SLOW_CHIP]}, {2: ("compute", ("2", "9"))}),
        ({4: [SLOW_HOST] * 3}, {}),
        ({4: [HEALTHY, SLOW_HOST, HEALTHY]}, {}),
    ],
)
def test_a_stall_is_a_loss_on_some_steps_that_other_ranks_wait_for(write, rules, odd_steps, expected):
    rows = [
        f"{step},rank,{rank},{','.join(map(str, times))}\n"
        for step in range(20)
        for rank, times in enumerate(odd_steps.get(step, [HEALTHY] * 3))
    ]
    report = ranks([write("cluster_step_trace_time.csv", "Step,Type,Index," + TIMES + "".join(rows))], rules)
    assert {row.rank: (row.cause, row.stalled_steps) for row in report.ranks if row.cause} == expected


def test_ranks_that_wait_inside_a_token_exchange_are_not_slow_in_compute(tmp_path, write, rules):
    for rank, (exchange, free) in enumerate([(300, 50), (300, 50), (100, 250)]):
        write(f"rank{rank}/step_trace_time.csv", f"{TIMES}{600 + exchange},10,{free},0")
        kernels = (
            f"Type,Accelerator Core,Duration(us)\nAdd,AI_CORE,600\nMoeDistributeCombineV2,MIX_AIV,{exchange}"
        )
        write(f"rank{rank}/kernel_details.csv", kernels)
    report = ranks([tmp_path], rules)
    assert (causes(report), {row.computing_us for row in report.ranks}) == ({2: "host"}, {600})


def test_much_more_computing_is_reported_even_where_it_is_little_of_a_step(cluster, rules):
    report = ranks([cluster([(100, 130, 770, 0), (130, 100, 770, 0)])], rules)
    assert (report.slow_ranks, report.findings[0].summary) == (
        [],
        "Rank 1 computes 30% longer than its peers.",
    )
