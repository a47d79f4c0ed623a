import pytest

from skillgrow.scenarios.ascend_profile.validation import validate_profiles

INFO = "x_ascend_pt/profiler_info_0.json"
OUTPUT = "x_ascend_pt/ASCEND_PROFILER_OUTPUT/"
ENDED, SUMMARY = "PROF_1/device_0/end_info.0", "PROF_1/mindstudio_profiler_output/op_summary_1.csv"


@pytest.mark.parametrize(
    ("files", "status", "evidence"),
    [
        ([INFO, OUTPUT + "trace_view.json", OUTPUT + "kernel_details.csv"], "complete", ""),
        ([INFO, OUTPUT + "kernel_details.csv"], "complete", "lacks trace_view.json"),
        ([INFO, OUTPUT + "analysis.db"], "complete", "lacks its main"),
        ([INFO], "unparsed", "ASCEND_PROFILER_OUTPUT is missing"),
        (["renamed/profiler_info.json"], "unparsed", "ASCEND_PROFILER_OUTPUT is missing"),
        ([OUTPUT + "trace_view.json"], "invalid", "profiler_info.json is missing"),
        ([ENDED, SUMMARY], "complete", ""),
        ([ENDED], "unparsed", "mindstudio_profiler_output is missing"),
        ([ENDED, SUMMARY, "PROF_1/device_1/start_info.1"], "invalid", "device_1/end_info is missing"),
        (["notes/readme.txt"], "invalid", "holds no"),
    ],
)
def test_each_state_is_given_with_its_reason(tmp_path, write, rules, files, status, evidence):
    for name in files:
        write(name, "Type,Duration(us)\nAdd,1\n" if name.endswith(".csv") else "{}")
    report = validate_profiles(tmp_path, rules)
    reasons = " ".join(reason.evidence for reason in report.profiles[0].reasons)
    assert report.status == status
    assert evidence in reasons
    assert bool(reasons) == bool(evidence)


def test_damaged_files_are_noticed_and_the_worst_profile_decides(tmp_path, write, rules):
    write(INFO, '{"config": ')
    write(ENDED)
    write(SUMMARY)
    report = validate_profiles(tmp_path, rules)
    assert [report.status, *(profile.status for profile in report.profiles)] == [
        "invalid",
        "complete",
        "invalid",
    ]
    assert "op_summary_1.csv: the file is empty" in report.profiles[0].reasons[0].evidence


def test_a_dump_that_lacks_data_names_the_missing_option(tmp_path, write, rules):
    options = (
        '{"common_config": {"activities": ["CPU"]}, "experimental_config": {"_profiler_level": "Level0"}}'
    )
    write(INFO, f'{{"config": {options}}}')
    write(ENDED)
    write(SUMMARY, "Op Name,OP Type,Task Duration(us)\nadd,N/A,1\n")
    msprof, framework = (
        " ".join(reason.suggestion for reason in profile.reasons)
        for profile in validate_profiles(tmp_path, rules).profiles
    )
    assert "--task-time=l1" in msprof
    assert "ProfilerActivity.NPU" in framework
    assert "ProfilerLevel.Level1" in framework
