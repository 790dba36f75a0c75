import sys

from ohhell_cli import main

sys.exit(main())
