# The real Claude Code and Codex, for tests/agent_cli. They stay off PATH, and the tests give them no login.
AGENTS="$CI_TOOLS/claude-2.1.358-codex-0.177.3"
export AGENT_BIN="$AGENTS/node_modules/.bin"
if [ ! -e "$AGENTS/.installed" ]; then
    rm -rf "$AGENTS"
    mkdir -p "$AGENTS"
    npm install --prefix "$AGENTS" --no-audit --no-fund --loglevel error \
        @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3
    touch "$AGENTS/.installed"
fi
