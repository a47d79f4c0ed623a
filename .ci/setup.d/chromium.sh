# The browser that Playwright drives in tests/dashboard, and a font for the Chinese interface.
if ! command -v chromium >/dev/null; then
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends chromium fonts-noto-cjk
fi
