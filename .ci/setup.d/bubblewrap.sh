# The bubblewrap sandbox.
if ! command -v bwrap >/dev/null; then
    apt-get update -qq
    apt-get install -y -qq bubblewrap
fi
