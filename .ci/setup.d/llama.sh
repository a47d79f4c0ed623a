# A real llama-server and SmolLM2-135M-Instruct (Apache-2.0), for tests/model/test_llama.py.
export SKILLGROW_TEST_LLAMA_SERVER="$CI_TOOLS/llama/bin/llama-server"
export SKILLGROW_TEST_GGUF="$CI_TOOLS/smollm2-135m-q8.gguf"
if [ ! -e "$CI_TOOLS/llama/.installed" ]; then
    rm -rf "$CI_TOOLS/llama"
    micromamba create --yes --quiet --prefix "$CI_TOOLS/llama" --channel conda-forge 'llama.cpp=*=cpu*'
    touch "$CI_TOOLS/llama/.installed"
fi
# A model hub may refuse a download on any day. That alone is no failure of ours, so it skips, loudly.
if [ ! -f "$SKILLGROW_TEST_GGUF" ] && ! ./uvw run --quiet --script .ci/smollm_to_gguf.py "$SKILLGROW_TEST_GGUF"; then
    echo "WARNING: SmolLM2 could not be had, so tests/model/test_llama.py will SKIP." >&2
    unset SKILLGROW_TEST_GGUF
fi
