# The program behind `npx skills`, and the Node that it needs, for tests/shipping/test_plugin.py.
export SKILLGROW_TEST_SKILLS="$CI_TOOLS/skills-1.7.4"
if [ ! -e "$SKILLGROW_TEST_SKILLS/.installed" ]; then
    rm -rf "$SKILLGROW_TEST_SKILLS"
    micromamba create --yes --quiet --prefix "$SKILLGROW_TEST_SKILLS" --channel conda-forge nodejs=24.16.0
    PATH="$SKILLGROW_TEST_SKILLS/bin:$PATH" npm install --global --prefix "$SKILLGROW_TEST_SKILLS" \
        --no-audit --no-fund --loglevel error skills@1.7.4
    touch "$SKILLGROW_TEST_SKILLS/.installed"
fi
