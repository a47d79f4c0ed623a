import pytest

from skillgrow.scenarios.perf_deepdive.dumps import FRAME, UNASSIGNED, read_dumps
from skillgrow.scenarios.perf_deepdive.perf_text import read_counters, read_events, read_samples
from tests.shared import DATA, needs_shared


@needs_shared
def test_real_dumps_agree_with_the_compiler():
    text = "".join(path.read_text() for path in sorted((DATA / "pyperf" / "cinderx").iterdir()))
    ((name, dot),) = read_dumps(text).items()
    assert name == "__main__:dot"
    assert dot.hir == dot.stats | {"UpdatePrevInstr": 6}
    assert dot.miscounted() == []
    assert dot.lir["BinaryOp"].count("Call") == dot.hir["BinaryOp"]
    assert dot.lir.keys() - {FRAME} <= dot.hir.keys()
    assert {instruction.section for instruction in dot.code} - {FRAME, UNASSIGNED} <= dot.hir.keys()


@pytest.mark.parametrize(
    "text",
    [
        "# started on Monday\n\n12.50,msec,task-clock,1,100.00,,\n1234567,,cycles:u,1,100.00,,\n"
        "<not supported>,,instructions,0,100.00,,\n",
        "12,50;msec;task-clock;1;100,00;;\n1234567;;cpu-cycles;1;100,00;;\n"
        "<not counted>;;instructions;0;0;;\n",
        " Performance counter stats for 'x':\n\n   12.50 msec task-clock   #  0.9 CPUs utilized\n"
        "   1,234,567   cycles   (50.00%)\n   <not supported>   instructions\n\n   0.5 seconds time elapsed\n"
        "   0.4 seconds user\n",
        "   12,50 msec task-clock\n   1.000.000   cpu_core/cycles/\n   234.567   cpu_atom/cycles/\n"
        "   <not counted>   cpu_atom/instructions/\n",
    ],
)
def test_an_unavailable_counter_is_never_zero(text):
    assert read_counters(text) == {"task-clock": 12.5, "cycles": 1234567, "instructions": None}


@pytest.mark.parametrize(
    "line",
    [
        "1234.5,msec,task-clock,1,100.00,,",
        "1234,5;msec;task-clock;1;100,00;;",
        "   1,234.5 msec task-clock",
        "   1.234,5 msec task-clock",
    ],
)
def test_a_counter_with_one_decimal(line):
    assert read_counters(line) == {"task-clock": 1234.5}


@pytest.mark.parametrize(
    "text",
    [
        "     7f00aa10 [unknown]\n     55d0c0de float_add\n",
        "python  41 9.5:  250000 cpu-clock:  7f00aa10 [unknown] (/tmp/perf-41.map)\n"
        "python  41 9.6:  250000 cpu-clock:  55d0c0de float_add.lto_priv.0+0x1c (/bin/python)\n",
        "python 41 9.5: 1 cycles:u: \n\t 7f00aa10 [unknown] (x)\n\t 55d0aaaa caller+0x1 (x)\n\n"
        "python 41 9.6: 1 cycles:u: \n\t 55d0c0de float_add+0x4 (x)\n\t 55d0aaaa caller+0x1 (x)\n",
    ],
)
def test_samples_in_each_form_of_perf_script(text):
    assert read_samples(text) == {(0x7F00AA10, "[unknown]"): 1, (0x55D0C0DE, "float_add"): 1}


def test_sampled_events():
    assert read_events("cpu-clock:ppp\ndummy:HG\n# Tip: use -v\ncpu_core/cycles/P\n") == [
        "cpu-clock:ppp",
        "cpu_core/cycles/P",
    ]
