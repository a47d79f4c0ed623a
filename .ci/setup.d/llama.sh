# A real llama-server and SmolLM2-135M-Instruct (Apache-2.0), for tests/model/test_llama.py.
# Where either cannot be had, nothing is exported and that test skips.

install_llama() {
    local here=$1 prefix=$CI_TOOLS/llama model=$CI_TOOLS/smollm2-135m-q8.gguf
    if [ ! -x "$prefix/bin/llama-server" ]; then
        micromamba create -q -y -p "$prefix" -c conda-forge 'llama.cpp=*=cpu*' || return
    fi
    if [ ! -f "$model" ]; then
        "$here/../../uvw" run --quiet --script "$here/../smollm_to_gguf.py" "$model" || return
    fi
    export SKILLGROW_TEST_LLAMA_SERVER=$prefix/bin/llama-server SKILLGROW_TEST_GGUF=$model
}

install_llama "$(dirname "${BASH_SOURCE[0]}")" || echo "llama-server or its model is missing; its test will skip." >&2
