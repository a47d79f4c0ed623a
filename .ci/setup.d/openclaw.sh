# OpenClaw and the Node that it needs, for tests/agent_cli. Node stays off PATH, so other tools keep theirs.
export SKILLGROW_TEST_OPENCLAW="$CI_TOOLS/openclaw-2026.9.6"
if [ ! -e "$SKILLGROW_TEST_OPENCLAW/.installed" ]; then
    rm -rf "$SKILLGROW_TEST_OPENCLAW"
    micromamba create --yes --quiet --prefix "$SKILLGROW_TEST_OPENCLAW" --channel conda-forge nodejs=24.16.0
    PATH="$SKILLGROW_TEST_OPENCLAW/bin:$PATH" npm install --global --prefix "$SKILLGROW_TEST_OPENCLAW" \
        --no-audit --no-fund --loglevel error openclaw@2026.9.6
    touch "$SKILLGROW_TEST_OPENCLAW/.installed"
fi
