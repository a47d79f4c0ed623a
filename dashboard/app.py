"""The script that Streamlit runs for every page. `skillgrow dashboard` serves it."""

import sys

from skillgrow.files.bundled import BUNDLED

if str(BUNDLED) not in sys.path:  # In a wheel, this package lies inside skillgrow's own folder.
    sys.path.insert(0, str(BUNDLED))

from dashboard.shell import main

main()
