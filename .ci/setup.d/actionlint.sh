# actionlint and the shellcheck that it calls, for tests/shipping/test_action.py.
export SKILLGROW_TEST_ACTIONLINT="$CI_TOOLS/actionlint/bin"
if [ ! -e "$CI_TOOLS/actionlint/.installed" ]; then
    rm -rf "$CI_TOOLS/actionlint"
    micromamba create --yes --quiet --prefix "$CI_TOOLS/actionlint" --channel conda-forge actionlint shellcheck
    touch "$CI_TOOLS/actionlint/.installed"
fi
