# A real CinderX on Python 3.14, for tests/perf_deepdive/test_real_cinderx.py.
# Where it cannot be had, nothing is exported and that test skips. Without perf it checks the gaps instead.

install_cinderx() {
    local prefix=$CI_TOOLS/cinderx
    if [ ! -x "$prefix/bin/python" ]; then
        micromamba create -q -y -p "$prefix" -c conda-forge python=3.14 pip || return
    fi
    if ! "$prefix/bin/python" -c 'import cinderx.jit, pyperf' 2>/dev/null; then
        "$prefix/bin/python" -m pip install -q cinderx==2026.11.2.0 pyperf || return
    fi
    export SKILLGROW_TEST_CINDERX=$prefix/bin/python
}

install_cinderx || echo "CinderX is missing; its test will skip." >&2
