# msAgent in an environment of its own, for tests/agent_cli.
export SKILLGROW_TEST_MSAGENT="$CI_TOOLS/msagent-26.1.3"
if [ ! -e "$SKILLGROW_TEST_MSAGENT/.installed" ]; then
    ./uvw venv --quiet --clear --no-project --python 3.11 "$SKILLGROW_TEST_MSAGENT"
    ./uvw pip install --quiet --no-config --compile-bytecode --python "$SKILLGROW_TEST_MSAGENT" \
        mindstudio-agent==26.1.3
    touch "$SKILLGROW_TEST_MSAGENT/.installed"
fi
