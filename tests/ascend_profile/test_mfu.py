import csv

import pytest

from skillgrow.errors import InputError
from skillgrow.scenarios.ascend_profile import flops
from skillgrow.scenarios.ascend_profile.flops import Attention, Uncountable, parse_shapes
from skillgrow.scenarios.ascend_profile.mfu import mfu
from tests.shared import DATA, needs_shared

HEADER = "Type,Duration(us),Input Shapes,Input Data Types,Output Shapes\n"


def kernel(time, inputs="1000,2000;3000,2000", dtype="FLOAT16", op_type="MatMulV3"):
    return f'{op_type},{time},"""{inputs}""",{dtype};{dtype},"""1000,3000"""\n'


@pytest.mark.parametrize(
    ("inputs", "output", "sizes"),
    [
        ("2,5;5,3", "2,3", (1, 2, 3, 5)),
        ("5,2;3,5;3", "2,3", (1, 2, 3, 5)),
        ("4,4;4,3", "4,3", (1, 4, 3, 4)),
        ("7,1,2,5;6,5,3", "7,6,2,3", (42, 2, 3, 5)),
        ("7,2,5;5,3", "14,3", (1, 14, 3, 5)),
    ],
)
def test_matmul_sizes_come_from_the_output_whatever_is_transposed(inputs, output, sizes):
    assert tuple(flops.matmul(parse_shapes(inputs), parse_shapes(output)).sizes.values()) == sizes


def test_a_tiled_weight_is_not_counted_with_its_padding():
    inputs = flops.untiled(parse_shapes("10,40;4,3,16,16"), "ND;FRACTAL_NZ")
    assert flops.matmul(inputs, [(10, 60)], tiled=True).flops == 2 * 10 * 60 * 40


@pytest.mark.parametrize(
    ("inputs", "output"), [("2,5;6,3", "2,3"), ("4,2,5;4,5,3", "8,2,3"), ("-1,5;5,3", "2,3")]
)
def test_shapes_that_do_not_fit_are_not_counted(inputs, output):
    with pytest.raises(Uncountable):
        flops.matmul(parse_shapes(inputs), parse_shapes(output))


FULL = 2 * 2 * 4 * 128 * 128 * (64 + 64)


@pytest.mark.parametrize(
    ("shape", "others", "known", "expected"),
    [
        ("2,4,128,64", "2,4,128,8", {}, FULL),
        ("2,128,4,64", "2,4,128,8", {}, FULL),
        ("128,2,256", "1,1,128,128", {}, FULL),
        ("2,128,256", "", {"layout": "BSH", "sparse_mode": 3}, FULL / 2),
        ("192,4,64", "192,4,8", {"lengths": (128, 64)}, 2 * 4 * (128**2 + 64**2) * 128),
    ],
)
def test_attention_is_counted_in_each_layout(shape, others, known, expected):
    work = flops.attention(parse_shapes(shape) * 3, parse_shapes(others), Attention(**known))
    assert work.flops == expected


@pytest.mark.parametrize(("mode", "area"), [(0, 400), (2, 50), (3, 350)])
def test_a_causal_mask_on_unequal_lengths_and_shared_heads(mode, area):
    inputs = parse_shapes("1,8,10,16;1,2,40,16;1,2,40,16")
    assert flops.attention(inputs, [], Attention(sparse_mode=mode)).flops == 2 * 8 * area * 32


def test_an_open_layout_is_not_guessed():
    with pytest.raises(Uncountable, match="BSH or SBH"):
        flops.attention(parse_shapes("128,2,256") * 3, [], Attention())


def test_mfu_is_weighted_by_time_and_leaves_out_what_it_cannot_rate(write, rules):
    rows = kernel(100) + kernel(300) + kernel(50, dtype="INT4") + kernel(9, inputs="1000,7;8,3000")
    report = mfu([write("k.csv", HEADER + rows)], rules, "Ascend 910b4", Attention())
    assert report.mfu == pytest.approx(60 / 270)
    assert [kernel.mfu is None for kernel in report.kernels] == [False, False, True, True]
    assert {finding.kind for finding in report.findings} == {"uncounted", "no_peak"}


def test_a_result_over_the_peak_is_flagged_and_not_given(write, rules):
    file = write("k.csv", HEADER + kernel(40) + kernel(100))
    report = mfu([file], rules, "910B4", Attention())
    assert (report.mfu, report.kernels[0].mfu, report.groups[0].mfu) == (None, None, None)
    assert report.findings[0].kind == "over_peak"
    assert mfu([file], rules, "mine", Attention(), peak=600).kernels[0].mfu == pytest.approx(0.5)


def test_a_level_0_profile_is_not_taken_for_one_with_renamed_columns(write, rules):
    with pytest.raises(InputError, match="recorded from profiler level 1"):
        mfu([write("k.csv", "Name,Type,Duration(us)\nmm,N/A,4\n")], rules, "910B4", Attention())
    with pytest.raises(InputError, match="no column is known for input_shapes"):
        mfu([write("k.csv", "Name,Type,Duration(us)\nmm,MatMul,4\n")], rules, "910B4", Attention())


@needs_shared
def test_every_expected_matmul_is_reproduced(rules):
    with (DATA / "ascend/expected_matmul_flops.tsv").open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    kernels = {
        (file, kernel.task_id): kernel
        for file in {row["file"] for row in rows}
        for kernel in mfu([DATA / "ascend" / file], rules, "910B1", Attention()).kernels
    }
    assert len(kernels) == len(rows) == 31
    for row in rows:
        found = kernels[row["file"], row["task_id"]]
        assert found.sizes == {name: int(row[name]) for name in ("batch", "m", "n", "k")}
        assert found.flops == int(row["flops"])
        assert found.achieved_tflops == pytest.approx(float(row["achieved_tflops"]), abs=1e-4)


@pytest.mark.parametrize(
    ("inputs", "outputs"),
    [
        ("64,5;4,5,3;;4", "64,3"),
        ("64,5;4,3,5", "64,3"),
        ("64,5;64,3;;4", "4,5,3"),
        ("24,5;40,5;5,3;5,3", "24,3;40,3"),
    ],
)
def test_a_grouped_matmul_does_one_matmuls_work(inputs, outputs):
    assert flops.grouped_matmul(parse_shapes(inputs), parse_shapes(outputs)).flops == 2 * 64 * 5 * 3


def test_inference_attention_is_counted_unless_its_cache_is_paged():
    inputs = parse_shapes("1,8,1024,64") * 3
    assert flops.inference_attention(inputs, [], Attention()).flops == 2 * 8 * 1024**2 * 128
    with pytest.raises(Uncountable, match="paged"):
        flops.inference_attention([*inputs, *[()] * 11, (1, 32)], [], Attention())


def test_float32_has_a_peak_and_the_figure_says_what_it_covers(write, rules):
    others = [kernel(time, op_type=name) for time, name in ((600, "Conv2D"), (5000, "hcom_allReduce_"))]
    rows = kernel(300, dtype="FLOAT") + kernel(100, inputs="1,2;3,4") + "".join(others)
    report = mfu([write("k.csv", HEADER + rows)], rules, "910B4", Attention())
    assert (report.mfu, report.covered_share) == pytest.approx((40 / 75, 0.3))
    assert report.uncovered == {"Conv2D": 0.6, "MatMulV3": 0.1}
