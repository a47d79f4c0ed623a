# Debian's Docker engine, unpacked and not installed. tests/sandboxes starts it privately, with no network.
export SKILLGROW_TEST_DOCKER="$CI_TOOLS/docker"
if [ ! -e "$SKILLGROW_TEST_DOCKER/.installed" ]; then
    mkdir -p "$SKILLGROW_TEST_DOCKER"
    (
        cd "$SKILLGROW_TEST_DOCKER" &&
            apt-get update -qq &&
            apt-get download -qq docker.io containerd runc tini &&
            for package in *.deb; do dpkg -x "$package" . && rm "$package"; done &&
            touch .installed
    )
fi
