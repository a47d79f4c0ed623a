# A real CinderX on Python 3.14, for tests/perf_deepdive/test_real_cinderx.py.
export SKILLGROW_TEST_CINDERX="$CI_TOOLS/cinderx/bin/python"
if [ ! -e "$CI_TOOLS/cinderx/.installed" ]; then
    rm -rf "$CI_TOOLS/cinderx"
    micromamba create --yes --quiet --prefix "$CI_TOOLS/cinderx" --channel conda-forge python=3.14 pip
    "$SKILLGROW_TEST_CINDERX" -m pip install --quiet --root-user-action ignore cinderx==2026.11.2.0 pyperf
    touch "$CI_TOOLS/cinderx/.installed"
fi
